"""The exported package, as a whole."""

import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def sources(package):
    return {str(p.relative_to(package)): p.read_text(encoding="utf-8") for p in package.rglob("*.py")}


def test_modules_match_the_notebooks(tmp_path):
    """Exporting into an empty package also catches a module whose notebook is gone."""
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    (tmp_path / "nte_lit").mkdir()
    for name in ("pyproject.toml", "nte_lit/__init__.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    subprocess.run(["nbdev-export"], cwd=tmp_path, check=True)
    assert sources(tmp_path / "nte_lit") == sources(ROOT / "nte_lit"), "run `make export`"


def test_only_tangent_transforms_or_hooks():
    """import-linter sees `torch` as one package, so this import rule is checked here."""
    pattern = re.compile(
        r"torch\.func\b|torch\.vmap|from torch import .*\b(func|vmap)\b|register_\w*hook|torch\.overrides"
    )
    users = {name for name, text in sources(ROOT / "nte_lit").items() if pattern.search(text)}
    assert users and all(Path(name).parts[0] == "tangent" for name in users), users
