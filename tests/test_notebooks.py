"""Run each notebook in a process of its own. The assertions live in the notebooks."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

NBS = Path(__file__).parents[1] / "nbs"
NOTEBOOKS = sorted(p for p in NBS.rglob("*.ipynb") if not any(part[0] in "._" for part in p.relative_to(NBS).parts))
NOTEBOOKS.sort(key=lambda path: path.name != "08_cli.ipynb")  # the slowest goes first, so that no core waits for it
OPTIONAL = {"notest", "mnist", "peers", "slurm", "uci"}
DIRECTIVES = {"default_exp", "export", "exports", "hide", "echo", "eval", "output", *OPTIONAL}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: str(path.relative_to(NBS)))


def code_cells(path):
    return [cell for cell in json.loads(path.read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == "code"]


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if code_cells(p)], ids=lambda path: str(path.relative_to(NBS)))
def test_runs(path):
    command = ["nbdev-test", str(path), "--flags", os.environ.get("NTE_LIT_FLAGS", ""), "--cell-timeout", "1800"]
    done = subprocess.run(command + ["--save"] * ("NTE_LIT_SAVE" in os.environ), capture_output=True, text=True)
    assert done.returncode == 0 and "Success." in done.stdout, done.stdout + done.stderr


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
