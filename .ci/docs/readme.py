"""The README, from the index page and the stored results."""

import base64
import re
from functools import cache
from pathlib import Path
from statistics import mean

import nbformat

from nte_lit.papers.protecting import shares
from nte_lit.training.metrics import by_method
from nte_lit.training.results import read_json, read_results

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "nbs/results/stored"
FROM_SOURCE = """pip install .
make demo  # compare six methods on the digits, offline
make test  # run every notebook"""


@cache
def _stored(protocol: str) -> dict:
    return read_json(RESULTS / f"{protocol}.json")


def _average(protocol: str, method: str) -> str:
    runs = by_method(read_results(RESULTS / f"{protocol}.json"))[method]
    average = f"{mean(run.average_accuracy for run in runs):.1%}"
    return f"{average} ({len(runs)} seeds)" if len(runs) > 1 else average


def _head(name: str) -> str:
    run = _stored("classifier-heads")["runs"][f"banking77: {name}"]
    return f"{run['accuracy']:.1%} in {run['stored_bytes'] / 1e6:.0f} MB"


def _few_shot(head: str) -> str:
    return f"{_stored('classifier-few-shot')['runs'][f'BANKING77, 5: mpnet: {head}, with names']['accuracy']:.1%}"


def _shares(name: str) -> str:
    found = shares(_stored("protect-and-repair")["runs"], f"shakespeare/{name}/0")
    return f"{found['gain']:.0%} and {found['prose']:.0%}"


def _kept(name: str) -> str:
    own, merged = (_stored("merge-adapters")["runs"][f"first/{each}"]["gains"] for each in ("own", name))
    return f"{mean(merged[domain] / own[domain] for domain in own):.0%}"


def _speeds(case: str) -> tuple[str, str]:
    rows = [row for row in _stored("benchmark")["rows"] if row["case"] == case]
    ratio = {row["contender"].removesuffix(", evidence only"): row["ratio"] for row in rows}
    return (
        f"{ratio['NTE step']:.1f} ×",
        f"With `torch.func.vmap`, {ratio['vmap']:.0f} ×; Opacus, {ratio['Opacus']:.0f} ×",
    )


def _concrete(contender: str) -> str:
    """That experiment is stored as its page's output."""
    page = (ROOT / "nbs/results/04_regression.ipynb").read_text(encoding="utf-8")
    return f"{float(re.findall(rf'concrete: {contender} +([0-9.]+)', page)[0]):.2f}"


def headlines() -> str:
    rows = {
        "[NTE](results/02_beyond.ipynb): mean accuracy after five permuted MNIST tasks, at width 1,000": (
            _average("nte-defaults", "nte"),
            f"SGD, {_average('nte-defaults', 'sgd')}",
        ),
        "[Order-invariant fixed experts](results/02_beyond.ipynb): the same": (
            _average("fixed-experts", "two signs, weighed jointly"),
            f"The paper's fixed experts, {_average('fixed-experts', 'plain fixed experts')}",
        ),
        "[FROMP](results/01_fromp.ipynb): mean accuracy after ten permuted MNIST tasks, keeping 200 images of each": (
            _average("fromp-permuted-mnist", "fromp"),
            "Published, 94.8%",
        ),
        "[KFR](results/02_beyond.ipynb): the same": (
            _average("record", "kfr"),
            "The best published that we found, 95.76%, which stores less",
        ),
        "[Protect](results/08_knowledge.ipynb): distilgpt2's gain on Shakespeare, and its drift on ordinary prose, "
        "as shares of plain LoRA's": (
            _shares("protect/0.3"),
            f"Matching predictions alone, {_shares('matching/0.3')}; replay, {_shares('replay/0.2')}",
        ),
        "Repair: the same": (_shares("repair/0.7"), f"Scaling the adapter, {_shares('scaled/0.45')}"),
        "Merge: the share of three adapters' own gains that is kept, with no data": (
            _kept("merge-writing"),
            f"peft's best, {_kept('linear')}; RegMean, {_kept('regmean')}; joint training, {_kept('joint')}",
        ),
        "[The classifier](results/06_new_classes.ipynb): accuracy on Banking77's intents, learned in ten groups": (
            _head("ExpertClassifier"),
            "RanPAC's head, " + _head("RanPAC's head"),
        ),
        "[From five examples](results/09_production.ipynb) of each of those intents and its name, on mpnet": (
            _few_shot("ExpertClassifier"),
            f"Logistic regression, {_few_shot('logistic regression')}; CPFT, published, 80.9%",
        ),
        "[Error bars](results/04_regression.ipynb): negative log-likelihood on UCI Concrete, over five splits": (
            _concrete("to_gp, exact"),
            f"laplace-torch, {_concrete('laplace-torch, full')}",
        ),
        "[Speed](papers/11_benchmark.ipynb): an NTE step's time over an SGD step's, for ResNet-18 on two CPU cores": (
            _speeds("ResNet-18, batch 128")
        ),
        "The same for an MLP": _speeds("MLP 784-1000-1000-10"),
    }
    return "\n".join(
        ["| What | Here | Beside |", "|---|---|---|", *(f"| {k} | {a} | {b} |" for k, (a, b) in rows.items())]
    )


def without_directives(source: str) -> str:
    return re.sub(r"^#\|.*\n?", "", source, flags=re.MULTILINE)


def readme() -> tuple[str, bytes]:
    """The index page's text, code and printed output, with links that work in the repository; and its figure."""
    blocks = ["<!-- Made from nbs/index.ipynb by `make docs`. -->"]
    figure = b""
    for cell in nbformat.read(ROOT / "nbs/index.ipynb", 4).cells:
        if cell.cell_type == "markdown":
            text = cell.source.replace("<!-- results -->", headlines())
            text = text.replace(
                "<!-- install -->", f"run this in the folder of this file:\n\n```sh\n{FROM_SOURCE}\n```"
            )
            text = text.replace("`CHANGELOG.md`", "[The changelog](CHANGELOG.md)")
            blocks.append(re.sub(r"\]\((?=[\w/]+\.ipynb)", "](nbs/", text))
        elif "#| hide" not in cell.source:
            opening = blocks.pop().removesuffix("```") if blocks[-1].startswith("```python") else "```python"
            blocks.append(f"{opening}\n{without_directives(cell.source)}\n```")
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    figure = base64.b64decode(output.data["image/png"])
                    (alt,) = re.findall('alt: "(.*)"', cell.source)
                    blocks.append(f"![{alt}](nbs/readme.png)")
                elif output.get("name") == "stdout":
                    blocks.append(f"```\n{output.text}```")
    return "\n\n".join(blocks) + "\n", figure


def write_readme() -> None:
    text, figure = readme()
    (ROOT / "README.md").write_text(text, encoding="utf-8")
    (ROOT / "nbs/readme.png").write_bytes(figure)


if __name__ == "__main__":
    write_readme()
