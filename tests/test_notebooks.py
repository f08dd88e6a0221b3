"""Run each notebook in a process of its own. The assertions live in the notebooks."""

import ast
import json
import multiprocessing
import os
import re
import statistics
from pathlib import Path

import pytest

NBS = Path(__file__).parents[1] / "nbs"
NOTEBOOKS = sorted(p for p in NBS.rglob("*.ipynb") if not any(part[0] in "._" for part in p.relative_to(NBS).parts))
NOTEBOOKS.sort(key=lambda path: path.parent.name not in ("checks", "guide"))  # the slowest first, so that no core waits
FLAGS = os.environ.get("NTE_LIT_FLAGS", "")
OPTIONAL = {"notest", "mnist", "peers", "slurm", "uci"}
DIRECTIVES = {"default_exp", "export", "exports", "hide", "echo", "eval", "output", "fig-alt", *OPTIONAL}
DOWNLOADING = {"tutorials/05_new_classes.ipynb", "tutorials/06_language.ipynb"}  # .ci/installed runs these
RUNNABLE = [p for p in NOTEBOOKS if p.relative_to(NBS).as_posix() not in DOWNLOADING or "notest" in FLAGS]

# These imports take longer than most notebooks do, so each is forked from a process that has already made them.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["torch", "torch._dynamo", "sklearn.datasets", "pandas", "nbdev.test", "pytest"])


def name_of(path):
    return path.relative_to(NBS).as_posix()


each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)


def code_cells(path):
    return [cell for cell in json.loads(path.read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == "code"]


def run_notebook(path, log):
    from nbdev.test import nbdev_test

    multiprocessing.set_start_method(None, force=True)  # the notebook's own workers start as they do for a user
    with log.open("w") as file:
        os.dup2(file.fileno(), 1), os.dup2(file.fileno(), 2)
    nbdev_test.__wrapped__(str(path), flags=FLAGS, cell_timeout=1800, save="NTE_LIT_SAVE" in os.environ)


@pytest.mark.parametrize("path", [p for p in RUNNABLE if code_cells(p)], ids=name_of)
def test_runs(path, tmp_path):
    process = FORKS.Process(target=run_notebook, args=(path, log := tmp_path / "log"))
    process.start()
    process.join()
    assert process.exitcode == 0 and "Success." in log.read_text(), log.read_text()


@each_notebook
def test_is_tidy(path):
    """nbdev ignores a misspelt directive, and publishes stored outputs as they are."""
    cells = code_cells(path)
    source = "\n".join("".join(cell["source"]) for cell in cells)
    assert set(re.findall(r"^#\s*\|\s*([\w-]+)", source, re.MULTILINE)) <= DIRECTIVES
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert not any(output["output_type"] == "error" or output.get("name") == "stderr" for output in outputs)
    for cell in cells:
        drawn = any("image/png" in output.get("data", {}) for output in cell["outputs"])
        assert not drawn or "#| fig-alt: " in "".join(cell["source"]), "a figure needs alt text"


def makes_a_check(source):
    """Whether code outside the exported cells asserts something, or expects an error."""
    nodes = [*ast.walk(ast.parse(source))] if not source.startswith("#| export") else []
    calls = {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)}
    return any(isinstance(node, ast.Assert) for node in nodes) or bool(calls & {"assert_close", "raises"})


def test_an_import_is_no_check():
    assert not makes_a_check("from oracle import assert_close  # assert") and makes_a_check("assert_close(a, b)")
    assert not makes_a_check("#| exports\nassert a")


@each_notebook
def test_checks_what_it_exports(path):
    sources = ["".join(cell["source"]) for cell in code_cells(path)]
    assert not any("default_exp" in source for source in sources) or any(map(makes_a_check, sources))


@pytest.mark.parametrize(
    "path", [p for p in NOTEBOOKS if p.parent.name in ("course", "guide", "tutorials")], ids=name_of
)
def test_lessons_have_short_cells(path):
    lengths = [len(cell["source"]) for cell in code_cells(path) if "#| hide" not in "".join(cell["source"])] or [0]
    assert statistics.median(lengths) <= 20 and max(lengths) <= 60


def lines_of_code(source):
    """Without the directive and the docstrings."""
    kinds = ast.FunctionDef, ast.ClassDef
    documented = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds) and ast.get_docstring(node)]
    return source.count("\n") - sum(node.body[0].end_lineno - node.body[0].lineno + 1 for node in documented)


@each_notebook
def test_exported_cells_are_short(path):
    sources = ["".join(cell["source"]) for cell in code_cells(path)]
    assert all(lines_of_code(source) <= 60 for source in sources if source.startswith("#| export"))


@pytest.mark.parametrize("folder", sorted({path.parent for path in NOTEBOOKS} - {NBS}), ids=name_of)
def test_pages_are_numbered_in_a_row(folder):
    numbers = [path.name[:3] for path in sorted(folder.glob("*.ipynb"))]
    assert numbers == [f"{i:02}_" for i in range(len(numbers))]


@each_notebook
def test_title_stands_alone(path):
    """nbdev drops whatever follows the title and the summary in the first cell."""
    first = json.loads(path.read_text(encoding="utf-8"))["cells"][0]
    assert re.fullmatch(r"# .+\n\n> .+", "".join(first["source"]))
