"""A notebook as a page of the site, and a tutorial as a file to download."""

import ast
import copy
import os
import re
from itertools import pairwise
from pathlib import Path

from entries import linked
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from readme import FROM_SOURCE, without_directives

import nte_lit as nl

LONGEST_SOURCE, LONGEST_CELL = 40, 60  # in lines; longer ones are folded away
REPOSITORY, COMMIT = os.environ.get("GITHUB_REPOSITORY"), os.environ.get("GITHUB_SHA")


def standalone(tutorial: NotebookNode) -> NotebookNode:
    """A copy that needs no other page beside it."""
    tutorial = copy.deepcopy(tutorial)
    link = rf"[\1](https://github.com/{REPOSITORY}/blob/{COMMIT}/nbs/\2)" if REPOSITORY else r"\1"
    for cell in tutorial.cells:
        cell.source = re.sub(r"\[([^]]+)\]\(\.\./([^)]+)\)", link, without_directives(cell.source))
        if REPOSITORY:
            cell.source = cell.source.replace('SOURCE = ""', f'SOURCE = "git+https://github.com/{REPOSITORY}@{COMMIT}"')
    return tutorial


def offer(name: str, wheel: str) -> NotebookNode:
    text = f'To run it, download <a href="../downloads/{name}" download>this notebook</a> and {wheel} into one folder.'
    colab = f"https://colab.research.google.com/github/{REPOSITORY}/blob/gh-pages/downloads/{name}"
    text += f" Or [open it in Colab]({colab}), where it installs the library by itself." * bool(REPOSITORY)
    return new_markdown_cell(f'::: {{.callout-tip appearance="simple"}}\n{text}\n:::')


def install(wheel: str) -> str:
    """The home page's way to install. Only a build that knows its repository can offer a clone."""
    text = f'<a href="downloads/{wheel}" download>download the wheel</a>, and in its folder run:'
    text += f"\n\n```sh\npip install {wheel}\n```"
    if REPOSITORY:
        clone = f"git clone https://github.com/{REPOSITORY} nte_lit && cd nte_lit"
        text += f"\n\nOr take the source:\n\n```sh\n{clone}\n{FROM_SOURCE}\n```"
    return text


def _definition(source: str, node: ast.stmt, hidden: bool) -> str:
    """A block of source. A public name's docstring has an entry of its own, so only its first line stays."""
    name = getattr(node, "name", "")
    if public := name in nl.__all__:
        source = re.sub(r'(?s)"""([^\n]*)\n.*?\n    """', r'"""\1"""', source, count=1)
    block, n_lines = f"```python\n{source}\n```", source.count("\n") + 1
    if hidden or n_lines > LONGEST_SOURCE:
        summary = f"The source of <code>{name}</code>" if name else "Source"
        block = f"<details><summary>{summary}, {n_lines} lines</summary>\n\n{block}\n\n</details>"
    return f"[`{name}` has an entry in the reference.]{{#source-{name} .entry}}\n\n{block}" if public else block


def definitions(source: str) -> str:
    """An exported cell as text, with a block for each name and the helpers above it."""
    hidden, lines = not source.startswith("#| exports"), without_directives(source).splitlines()
    nodes = [n for n in ast.parse("\n".join(lines)).body if not isinstance(n, (ast.Import, ast.ImportFrom))]
    last = [n for n in nodes if not getattr(n, "name", "_").startswith("_") or n is nodes[-1]]
    cuts = pairwise([0, *(node.end_lineno for node in last)])
    return "\n\n".join(_definition("\n".join(lines[a:b]).strip(), node, hidden) for (a, b), node in zip(cuts, last))


def as_page(notebook: NotebookNode, path: Path, made: dict[str, str]) -> NotebookNode:
    """`made` has the text for each comment such as <!-- results -->."""
    for number, cell in enumerate(notebook.cells[1:], start=1):
        if cell.cell_type == "code" and re.match(r"#\| exports?\n", cell.source):
            notebook.cells[number] = cell = new_markdown_cell(definitions(cell.source))
        if cell.cell_type == "markdown":
            cell.source = linked(re.sub(r"<!-- (\w+) -->", lambda mark: made[mark[1]], cell.source), path)
            continue
        lines = without_directives(cell.source).splitlines()
        imports = lines and lines[0].startswith(("import ", "from ")) and path.parts[0] not in ("tutorials", path.name)
        if imports or len(lines) > LONGEST_CELL:
            cell.source = f"#| code-fold: true\n#| code-summary: {'Imports' if imports else 'Code'}\n{cell.source}"
        for data in (output.data for output in cell.outputs if "text/html" in output.get("data", {})):
            data["text/markdown"] = f"```{{=html}}\n{data.pop('text/html')}\n```"  # for HTML, Quarto would load a CDN
    return notebook
