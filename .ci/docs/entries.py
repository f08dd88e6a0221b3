"""The reference's entries, from the docstrings and from the command's help."""

import inspect
import json
import os
import re
import textwrap
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from typing import Any

from readme import ROOT

import nte_lit as nl
from nte_lit.cli.main import COMMANDS, parse

GROUPS = {
    "The two papers' methods": "NTE FROMP",
    "Built on them": "KFR TwoSignedNTE ExpertClassifier Evidence",
    "Fine-tuned models": "protect repair merge Knowledge",
    "Baselines": "SGD Adam EWC SI VCL Replay DERpp",
    "Data and models": "load Task permuted split mlp Gaussian",
    "Training": "run Result plot sweep attach",
    "Looking into a network": "to_gp NetworkGP TangentKernel memorable_points TangentEnsemble laziness gradient_paths",
    "Making a network lazy": "linearize scale_output",
    "For your own subclasses": "Learner Descent Settings setting State Likelihood",
}
PARTLY_PUBLIC = {"Likelihood": ["losses", "predict", "hessian"], "Gaussian": [], "TangentKernel": []}


def linked(text: str, page: Path) -> str:
    """Link each public name that stands in backticks, outside code blocks, links and headings."""

    def link(found: re.Match[str]) -> str:
        entry = os.path.relpath(f"reference/api/{found[1]}.qmd", page.parent)
        return f"[{found[0]}]({entry})" if found[1] in nl.__all__ and found[1] != page.stem else found[0]

    passed_over = r"(?s:```.*?```)|^#+ .*|\[[^]\n]*\]\([^)]*\)"
    return re.sub(rf"{passed_over}|`(?:nl\.)?(\w+)`|`[^`\n]*`", link, text, flags=re.MULTILINE)


def _plain(text: str) -> str:
    """A docstring's words, on one line, with what Markdown would misread escaped."""
    return re.sub(r'`[^`]*`|[|<*_"]', lambda m: m[0] if m[0][0] == "`" else f"\\{m[0]}", " ".join(text.split()))


def _signature(name: str, function: Any, prefix: str = "") -> str:
    given = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    listed = [str(p.replace(annotation=p.empty)) for p in given]
    one_line = f"{prefix}{name}({', '.join(listed)})"
    several = f"{prefix}{name}(\n" + "".join(f"    {p},\n" for p in listed) + ")"
    return f"```python\n{one_line if len(one_line) < 80 else several}\n```"


def _sections(value: Any, level: str) -> str:
    """A docstring with Args, Returns and Example, as Markdown."""
    text, *rest = re.split(r"^(Args|Returns|Example):\n", inspect.getdoc(value) or "", flags=re.MULTILINE)
    parts = [*map(_plain, text.split("\n\n"))]
    for heading, body in zip(rest[::2], map(textwrap.dedent, rest[1::2])):
        if level:
            parts.append(f"{level} {heading.replace('Args', 'Arguments')}")
        if heading == "Args":
            listed = re.findall(r"^(\w+): (.*(?:\n .*)*)", body, re.MULTILINE)
            parts += [f"<code>{name}</code>\n: {_plain(meaning)}" for name, meaning in listed]
        else:
            parts.append(f"```python\n{body}\n```" if heading == "Example" else _plain(body))
    return "\n\n".join(parts)


def _members(name: str, kind: type) -> list[str]:
    """The class's own methods and properties in full, and the names of those that it has from a public base."""
    own = []
    inherited = {}
    for member in PARTLY_PUBLIC.get(name, [m for m in dir(kind) if m[0] != "_" and m != "state"]):
        value = getattr(kind, member)
        if not (getattr(getattr(value, "fget", value), "__module__", None) or "").startswith("nte_lit"):
            continue
        if not (inspect.isroutine(value) or isinstance(value, property)):
            continue  # a setting is among the arguments
        described = (base for base in kind.__mro__ if getattr(vars(base).get(member), "__doc__", None))
        home = next(described, kind).__name__
        if home != name and home in nl.__all__:
            inherited.setdefault(home, []).append(f"[{member}]({home}.qmd#{member})")
        else:
            shown = "" if isinstance(value, property) else _signature(member, value)
            own += [f"### {_plain(member)} {{#{member}}}", shown, _sections(value, "")]
    listed = [f"From `{home}`: {', '.join(links)}." for home, links in inherited.items()]
    return ["## Methods and properties", *listed, *own] if listed or own else []


def entry(name: str) -> str:
    value = getattr(nl, name)
    _, folder, module = value.__module__.split(".")
    (page,) = (ROOT / "nbs" / folder).glob(f"??_{module}.ipynb")
    parts = [
        _signature(name, value, "class nl." if inspect.isclass(value) else "nl."),
        f"[Source, and how it works](../../{folder}/{page.name}#source-{name})",
        _sections(value, "##"),
    ]
    parts += _members(name, value) if inspect.isclass(value) else []
    body = linked("\n\n".join(parts), Path(f"reference/api/{name}.qmd"))
    return f"---\ntitle: {json.dumps(name)}\n---\n\n{body}\n"


def write(folder: Path) -> None:
    folder.mkdir()
    for name in nl.__all__:
        (folder / f"{name}.qmd").write_text(entry(name), encoding="utf-8")


def index() -> str:
    if sorted(" ".join(GROUPS.values()).split()) != sorted(nl.__all__):
        raise ValueError("GROUPS must hold each public name once")
    lines = []
    for heading, names in GROUPS.items():
        lines.append(f"## {heading}")
        lines += [f"`{name}`\n: {_plain(getattr(nl, name).__doc__.splitlines()[0])}" for name in names.split()]
    return "\n\n".join(lines)


def command_help() -> str:
    os.environ["COLUMNS"] = "10000"  # the page wraps the lines itself
    parts = []
    for command in COMMANDS:
        with redirect_stdout(StringIO()) as text, suppress(SystemExit):
            parse([command, "--help"])
        paragraphs = re.sub(r"(?<=\S) {2,}|\n {10,}", "\n      ", text.getvalue().strip()).split("\n\n")
        parts += [f"## nte-lit {command}", *(f"```{{.text .help}}\n{paragraph}\n```" for paragraph in paragraphs)]
    return "\n\n".join(parts)
