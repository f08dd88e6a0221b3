"""Open every page of the built site at a phone's width, and try its search. The argument is chromium or firefox."""

import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Page, Playwright, sync_playwright

HERE = Path(__file__).resolve().parent
SITE = HERE.parents[1] / "_docs"
PHONE = {"width": 390, "height": 844}
RESULTS = "() => [...document.querySelectorAll('.aa-Item a.search-result-link')].map(link => link.href)"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def open_browser(playwright: Playwright, name: str) -> Page:
    program = shutil.which(name) or sys.exit(f"make browse: install {name} and put it on the PATH")
    if name == "chromium":
        return playwright.chromium.launch(executable_path=program).new_page(viewport=PHONE)
    plain = dict.fromkeys(["color_scheme", "reduced_motion", "forced_colors", "contrast"], "null")  # it emulates none
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program).new_page(viewport=PHONE, **plain)


def page_faults(page: Page, address: str) -> list[str]:
    found, seen = [], []
    inspect = (HERE / "inspect.js").read_text(encoding="utf-8")
    page.on("pageerror", lambda error: seen.append(f"throws {error.message}"))
    page.route(lambda url: not url.startswith(address), lambda r: (seen.append(f"needs {r.request.url}"), r.abort()))
    for name in sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html")):
        page.goto(address + name)
        found += [f"{name} {fault}" for fault in page.evaluate(inspect) + seen]
        seen.clear()
    return found


def search(page: Page, query: str) -> list[str]:
    """The pages that the search box lists, in order. Each link carries the query that found it."""
    page.fill("input.aa-Input", query)
    for _ in range(100):
        links = [urlsplit(link) for link in page.evaluate(RESULTS)]
        if links and parse_qs(links[0].query).get("q") == [query]:
            return list(dict.fromkeys(link.path[1:].removesuffix(".html") for link in links))
        page.wait_for_timeout(100)
    return []


def search_faults(page: Page, address: str) -> list[str]:
    """A public name must find its entry first, and each of the queries its page among the first three."""
    page.set_viewport_size({"width": 1400, "height": 900})
    page.goto(address + "index.html")
    cases = [(path.stem, [f"reference/api/{path.stem}"], 1) for path in sorted(SITE.glob("reference/api/*.html"))]
    for line in (HERE / "queries.txt").read_text(encoding="utf-8").splitlines()[1:]:
        query, wanted = line.split(": ")
        cases.append((query, wanted.split(), 3))
    found = []
    for query, wanted, n in cases:
        first = search(page, query)[:n]
        if not set(first) & set(wanted):
            found.append(f"a search for {query!r} finds {first}")
    return found


def install_faults(page: Page, address: str) -> list[str]:
    """The home page's first way to install must be a file that the site has."""
    page.goto(address + "index.html")
    link = page.locator("#install p a").first.evaluate("link => link.pathname")
    return [] if link.endswith(".whl") and (SITE / link[1:]).is_file() else ["the home page offers no wheel"]


def main(browser: str = "chromium") -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE))
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    with sync_playwright() as playwright:
        page = open_browser(playwright, browser)
        found = [fault for check in (page_faults, search_faults, install_faults) for fault in check(page, address)]
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
