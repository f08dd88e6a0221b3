"""Build the README and the site in _docs/, and fail on a broken link, raw mathematics or a traceback.

On GitHub, the tutorials also get Colab links and an install line for the repository that this runs in.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import entries
import nbformat
import pages
import phone
from bs4 import BeautifulSoup
from readme import ROOT, headlines, write_readme

PACKAGE = "nte_lit pyproject.toml setup.py settings.ini MANIFEST.in README.md LICENSE".split()

LUNR = Path("/usr/share/javascript/lunr/lunr.js")


def maths_font() -> Path:
    """Browsers stretch a brace or a bracket only with a font that is made for mathematics."""
    listed = shutil.which("fc-list") and subprocess.check_output(["fc-list", "-f", "%{file}\n", "Latin Modern Math"])
    if not listed:
        sys.exit("make docs: install fontconfig and the font Latin Modern Math (on Debian, fonts-lmodern)")
    return Path(listed.decode().splitlines()[0])


def prepare(nbs: Path, downloads: Path) -> None:
    """Turn a copy of the notebooks into the site's pages."""
    (wheel,) = downloads.glob("*.whl")
    offered = f'<a href="../downloads/{wheel.name}" download>the wheel</a>'
    made = {"results": headlines(), "names": entries.index(), "help": entries.command_help()}
    made["downloads"] = f"**Download {offered}**, and in its folder run:"
    made["install"] = pages.install(wheel.name)
    for path in sorted(nbs.rglob("*.ipynb")):
        notebook = nbformat.read(path, 4)
        if path.parent.name == "tutorials":
            nbformat.write(pages.standalone(notebook), downloads / path.name)
            notebook.cells.insert(1, pages.offer(path.name, offered))
        nbformat.write(pages.as_page(notebook, path.relative_to(nbs), made), path)
    entries.write(nbs / "reference/api")


def finish(page: Path) -> str:
    """Fit the page to a phone, and put the space after "log" that Chromium leaves out. Gives its subtitle."""
    parsed = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    phone.fit(parsed, page.parent)
    text = str(parsed)
    page.write_text(text.replace("<mo>\u2061</mo>", '<mo lspace="0" rspace="0.17em">\u2061</mo>'), encoding="utf-8")
    return " ".join(tag.get_text() for tag in parsed.select("header .description"))


def add_search(site: Path, subtitles: dict[str, str]) -> None:
    """Quarto's search box stays, and its engine, which matches a query as one phrase, gives way to lunr."""
    sections = json.loads((site / "search.json").read_text(encoding="utf-8"))
    for section in sections:
        section["subtitle"] = subtitles.get(section["href"], "")  # which Quarto leaves out
    (site / "search.json").write_text(json.dumps(sections), encoding="utf-8")
    (engine,) = site.glob("site_libs/quarto-search/fuse.min.js")
    scripts = (LUNR, Path(__file__).with_name("search.js"))
    engine.write_text("\n".join(script.read_text(encoding="utf-8") for script in scripts), encoding="utf-8")


def faults(site: Path) -> list[str]:
    parsed = {path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in site.rglob("*.html")}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in parsed.items()}
    found = []
    for path, page in parsed.items():
        name = path.relative_to(site)
        for tag in page.select("a[href], img[src], source"):
            url = urlsplit(tag.get("href") or tag.get("src") or tag["srcset"])
            if url.scheme or url.netloc:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not target.exists() or (url.fragment and target in parsed and url.fragment not in anchors[target]):
                found.append(f"{name}: broken link to {url.geturl()}")
        if page.select(".cell-output-error, .cell-output-stderr"):
            found.append(f"{name}: a stored traceback or warning")
        if not page.select("#quarto-sidebar a.active"):
            found.append(f"{name}: not in the sidebar of _quarto.yml")
        for tag in page.select("script, style, pre, code, math"):
            tag.decompose()
        if raw := re.search(r"\]\(.{0,40}", page.get_text()):
            found.append(f"{name}: an unrendered link at {raw[0]!r}")
        if raw := re.search(r"\$.{0,40}|\\[a-zA-Z]{2,}.{0,40}", page.get_text()):
            found.append(f"{name}: unrendered mathematics at {raw[0]!r}")
    return found


def main() -> None:
    write_readme()
    site, font = ROOT / "_docs", maths_font()
    if not LUNR.exists():
        sys.exit(f"make docs: the search needs lunr.js in {LUNR.parent} (on Debian, libjs-lunr)")
    with tempfile.TemporaryDirectory() as folder:  # nbdev writes into the project that it builds
        project = Path(folder)
        for name in ("nbs", *PACKAGE):
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, project / name)
        wheel = [sys.executable, "-m", "build", "--wheel", "--outdir", "downloads"]
        subprocess.run(wheel, cwd=project, check=True, stdout=subprocess.DEVNULL)
        prepare(project / "nbs", project / "downloads")
        shutil.copy(font, project / "nbs/maths.otf")
        subprocess.run(["nbdev-docs"], cwd=project, check=True)
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(project / "_docs", site)
        shutil.copytree(project / "downloads", site / "downloads")
    add_search(site, {page.relative_to(site).as_posix(): finish(page) for page in site.rglob("*.html")})
    sys.exit("\n".join(faults(site)) or 0)


if __name__ == "__main__":
    main()
