"""Run each notebook in a process of its own. The assertions live in the notebooks."""

import json
import multiprocessing
import os
import re
from pathlib import Path

import pytest

NBS = Path(__file__).parents[1] / "nbs"
NOTEBOOKS = sorted(p for p in NBS.rglob("*.ipynb") if not any(part[0] in "._" for part in p.relative_to(NBS).parts))
NOTEBOOKS.sort(key=lambda path: path.name != "08_cli.ipynb")  # the slowest goes first, so that no core waits for it
OPTIONAL = {"notest", "mnist", "peers", "slurm", "uci"}
DIRECTIVES = {"default_exp", "export", "exports", "hide", "echo", "eval", "output", *OPTIONAL}

# These imports take longer than most notebooks do, so each is forked from a process that has already made them.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["torch", "torch._dynamo", "sklearn.datasets", "pandas", "nbdev.test", "pytest"])

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: str(path.relative_to(NBS)))


def code_cells(path):
    return [cell for cell in json.loads(path.read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == "code"]


def run_notebook(path, log):
    from nbdev.test import nbdev_test

    multiprocessing.set_start_method(None, force=True)  # the notebook's own workers start as they do for a user
    with log.open("w") as file:
        os.dup2(file.fileno(), 1), os.dup2(file.fileno(), 2)
    flags, save = os.environ.get("NTE_LIT_FLAGS", ""), "NTE_LIT_SAVE" in os.environ
    nbdev_test.__wrapped__(str(path), flags=flags, cell_timeout=1800, save=save)


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if code_cells(p)], ids=lambda path: str(path.relative_to(NBS)))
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
    assert "default_exp" not in source or "assert" in source


@each_notebook
def test_title_stands_alone(path):
    """nbdev drops whatever follows the title and the summary in the first cell."""
    first = json.loads(path.read_text(encoding="utf-8"))["cells"][0]
    assert re.fullmatch(r"# .+\n\n> .+", "".join(first["source"]))
