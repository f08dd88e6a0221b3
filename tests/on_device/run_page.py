"""Run a notebook's code as a plain script, with a given device as the default: run_page.py DEVICE NOTEBOOK."""

import json
import re
import runpy
import sys
import tempfile
from pathlib import Path

import pretend
import torch

import nte_lit.core.models

OPTIONAL = re.compile(r"^#\| *(notest|mnist|peers|slurm|uci|eval: *false)", re.MULTILINE)
USUAL_CHOICE = '"cuda" if torch.cuda.is_available() else "cpu"'


def script_of(notebook):
    cells = [cell for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == "code"]
    return "\n\n".join(source for cell in cells if not OPTIONAL.search(source := "".join(cell["source"])))


if __name__ == "__main__":
    name, notebook = sys.argv[1], Path(sys.argv[2])
    device, usual = pretend.install() if name == "pretend" else torch.device(name), nte_lit.core.models.default_device
    for module in [module for path, module in sys.modules.items() if path.startswith("nte_lit.")]:
        if vars(module).get("default_device") is usual:
            module.default_device = lambda: device
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, f"{notebook.stem}.py")
        script.write_text(script_of(notebook).replace(USUAL_CHOICE, repr(name)), encoding="utf-8")
        runpy.run_path(str(script), run_name="__main__")
