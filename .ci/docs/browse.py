"""Open every page of the built site in Chromium, at a phone's width, and try its search."""

import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Page, sync_playwright

SITE = Path(__file__).resolve().parents[2] / "_docs"
PHONE = {"width": 390, "height": 844}

# What is wrong with the open page. Tables and code may scroll sideways, since their edges are shaded to show it.
INSPECT = """async () => {
  const faults = [], all = selector => [...document.querySelectorAll(selector)];
  for (const pre of all("main pre:not(.help):not(details pre)"))
    if (pre.innerText.trim().split("\\n").length > 60) faults.push("shows over 60 lines: " + pre.innerText.slice(0, 40));
  all("details").forEach(details => details.open = true);
  document.body.getBoundingClientRect();  // lays the page out, so that its fonts start to load
  await document.fonts.ready;
  if (document.documentElement.scrollWidth > innerWidth) faults.push("is wider than the screen");
  for (const math of all("math")) {
    const edge = Math.max(...[...math.querySelectorAll("mi, mn, mo, mtext")].map(e => e.getBoundingClientRect().right));
    if (math.scrollWidth > math.clientWidth + 2 || (edge > innerWidth && !math.closest("table")))
      faults.push("cuts off " + math.querySelector("annotation").textContent);
  }
  if (all("math").length && ![...document.fonts].some(font => font.family == "Maths" && font.status == "loaded"))
    faults.push("has no font for its mathematics");
  for (const image of all("main img")) {
    if (!image.alt) faults.push("has an image without alt text");
    if (image.closest("a")?.href != image.src) faults.push("has an image that cannot be enlarged");
  }
  return faults;
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def page_faults(page: Page, address: str) -> list[str]:
    found, seen = [], []
    page.on("pageerror", lambda error: seen.append(f"throws {error.message}"))
    page.route(lambda url: not url.startswith(address), lambda r: (seen.append(f"needs {r.request.url}"), r.abort()))
    for name in sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html")):
        page.goto(address + name)
        found += [f"{name} {fault}" for fault in page.evaluate(INSPECT) + seen]
        seen.clear()
    return found


def search_faults(page: Page, address: str) -> list[str]:
    """Each public name's entry must be the first result for that name."""
    page.set_viewport_size({"width": 1400, "height": 900})
    page.goto(address + "index.html")
    found = []
    for name in sorted(path.stem for path in SITE.glob("reference/api/*.html")):
        page.fill("input.aa-Input", name)
        first = page.wait_for_selector(f".aa-Item:first-child a[href*='q={name}']").get_attribute("href") or ""
        found += [f"a search for {name} finds {first} first"] * (f"reference/api/{name}.html" not in first)
    return found


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE))
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or sys.exit("make browse: install Chromium and put it on the PATH")
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport=PHONE)
        found = page_faults(page, address) + search_faults(page, address)
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
