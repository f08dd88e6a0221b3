"""Build the site in _docs/ and the README, and fail on a broken link, raw mathematics or a traceback.

On GitHub, the tutorials also get Colab badges and an install line for the repository that this runs in.
"""

import ast
import base64
import os
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

ROOT = Path(__file__).resolve().parents[1]


def add_colab(project: Path, repository: str, commit: str) -> None:
    for path in project.glob("nbs/tutorials/*.ipynb"):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            cell.source = cell.source.replace('SOURCE = ""', f'SOURCE = "git+https://github.com/{repository}@{commit}"')
        link = f"https://colab.research.google.com/github/{repository}/blob/gh-pages/colab/{path.name}"
        badge = f"[![Open in Colab](https://colab.research.google.com/assets/colab-badge.svg)]({link})"
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(badge))
        nbformat.write(notebook, path)


def fold_imports(project: Path) -> None:
    """Fold away the cells that only import what a page's checks need."""
    for path in set(project.glob("nbs/*/*.ipynb")) - set(project.glob("nbs/tutorials/*")):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if cell.cell_type == "code" and cell.source.startswith(("import ", "from ")):
                cell.source = f"#| code-fold: true\n#| code-summary: Imports\n{cell.source}"
        nbformat.write(notebook, path)


def split_definitions(project: Path) -> None:
    """Give each exported name a cell of its own, with the helpers above it, so that its source follows its heading."""
    for path in project.glob("nbs/*/*.ipynb"):
        notebook, cells = nbformat.read(path, 4), []
        for cell in notebook.cells:
            if cell.cell_type != "code" or not cell.source.startswith("#| exports"):
                cells.append(cell)
                continue
            lines = cell.source.splitlines()
            public = [node for node in ast.parse(cell.source).body if not getattr(node, "name", "_").startswith("_")]
            cuts = [1, *(node.end_lineno for node in public[:-1]), len(lines)]
            for start, end in pairwise(cuts):
                cells.append(nbformat.v4.new_code_cell("#| exports\n" + "\n".join(lines[start:end]).strip()))
        notebook.cells = cells
        nbformat.write(notebook, path)


def write_readme() -> None:
    """The index page's text, code and figure, with links that work in the repository."""
    blocks = ["<!-- Made from nbs/index.ipynb by `make docs`. -->"]
    for cell in nbformat.read(ROOT / "nbs/index.ipynb", 4).cells:
        if cell.cell_type == "markdown":
            blocks.append(re.sub(r"\]\((?=[\w/]+\.ipynb)", "](nbs/", cell.source))
        elif not cell.source.startswith("#| hide"):
            opening = blocks.pop().removesuffix("```") if blocks[-1].startswith("```python") else "```python"
            blocks.append(f"{opening}\n{cell.source}\n```")
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    (ROOT / "nbs/readme.png").write_bytes(base64.b64decode(output.data["image/png"]))
                    blocks.append("![Accuracy through four tasks, for four methods](nbs/readme.png)")
                elif output.get("name") == "stdout":
                    blocks.append(f"```\n{output.text}```")
    (ROOT / "README.md").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def add_sources(site: Path) -> None:
    """nbdev's "source" links assume a GitHub address. Point them at highlighted copies inside the site."""
    for page in site.rglob("*.html"):
        text = re.sub(r"blob/main/(nte_lit/[\w/]+)\.py#L", r"source/\1.html#L-", page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
    for module in ROOT.glob("nte_lit/*/[!_]*.py"):
        name = module.relative_to(ROOT)
        style = HtmlFormatter(full=True, title=str(name), linenos="inline", lineanchors="L", encoding="utf-8")
        page = site / "source" / name.with_suffix(".html")
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_bytes(highlight(module.read_text(encoding="utf-8"), PythonLexer(), style))


def tidy_definitions(site: Path, longest: int = 30) -> None:
    """Shorten the types in signatures, and fold a source that is long enough to bury its lesson."""

    def folded(block: re.Match[str]) -> str:
        return block[0].replace(' open=""', "", 1) if block[0].count("\n") > longest else block[0]

    for page in site.rglob("*.html"):
        text = re.sub(r'<details open="".*?</details>', folded, page.read_text(encoding="utf-8"), flags=re.DOTALL)
        text = re.sub(r"torch\.nn\.(modules\.\w+|parameter)\.", "nn.", text)
        text = re.sub(r"\b(collections\.abc|typing|__main__|nte_lit\.\w+\.\w+)\.(?=[A-Z])", "", text)
        page.write_text(text, encoding="utf-8")


def faults(site: Path) -> list[str]:
    pages = {path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in site.rglob("*.html")}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    found = []
    for path, page in pages.items():
        name = path.relative_to(site)
        for tag in page.select("a[href], img[src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme or url.netloc:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not target.exists() or (url.fragment and target in pages and url.fragment not in anchors[target]):
                found.append(f"{name}: broken link to {url.geturl()}")
        if page.select(".cell-output-error, .cell-output-stderr"):
            found.append(f"{name}: a stored traceback or warning")
        for tag in page.select("script, style, pre, code, math"):
            tag.decompose()
        if raw := re.search(r"\]\(.{0,40}", page.get_text()):
            found.append(f"{name}: an unrendered link at {raw[0]!r}")
        if raw := re.search(r"\$.{0,40}|\\[a-zA-Z]{2,}.{0,40}", page.get_text()):
            found.append(f"{name}: unrendered mathematics at {raw[0]!r}")
    return found


def main() -> None:
    write_readme()
    site = ROOT / "_docs"
    with tempfile.TemporaryDirectory() as folder:  # nbdev writes into the project that it builds
        project = Path(folder)
        for name in ("nbs", "nte_lit"):
            shutil.copytree(ROOT / name, project / name)
        shutil.copy(ROOT / "pyproject.toml", project)
        fold_imports(project)
        split_definitions(project)
        if repository := os.environ.get("GITHUB_REPOSITORY"):
            add_colab(project, repository, os.environ["GITHUB_SHA"])
        subprocess.run(["nbdev-docs"], cwd=project, check=True)
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(project / "_docs", site)
        shutil.copytree(project / "nbs/tutorials", site / "colab")
    tidy_definitions(site)
    add_sources(site)
    sys.exit("\n".join(faults(site)) or 0)


if __name__ == "__main__":
    main()
