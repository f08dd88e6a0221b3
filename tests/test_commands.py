"""The package and its commands import only what they use. The classifier's can be run again, and say what they did."""

import ast
import csv
import io
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import nte_lit as nl
from nte_lit.cli.main import main
from nte_lit.experiments.methods import METHODS, Method
from nte_lit.training.results import read_results

FILE = Path("c.safetensors")


def imported_by(program, folder=None):
    """The modules that a fresh process holds after running the program."""
    script = f"import atexit, sys; atexit.register(lambda: print('\\n', *sys.modules)); {program}"
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    return done, set(done.stdout.splitlines()[-1].split())


def command(line):
    return f"from nte_lit.cli.main import main; sys.exit(main({line.split()}))"


def test_importing_the_package_loads_nothing_else():
    done, modules = imported_by("import nte_lit; assert 'NTE' in dir(nte_lit)")
    assert done.returncode == 0 and "torch" not in modules
    assert {name for name in modules if name.startswith("nte_lit")} == {"nte_lit"}


@pytest.mark.parametrize("line, status", [("--help", 0), ("--version", 0), ("rnu", 2), ("", 2), ("reproduce -h", 0)])
def test_help_does_not_wait_for_torch(line, status):
    done, modules = imported_by(command(line))
    assert done.returncode == status and not modules & {"torch", "numpy"}


def test_run_imports_only_what_it_uses(tmp_path):
    np.savez(tmp_path / "data.npz", x=np.eye(4).repeat(5, 0), y=np.arange(4).repeat(5))
    done, modules = imported_by(command("run --data data.npz --method fromp --tasks 2 --width 4 --epochs 1"), tmp_path)
    assert done.returncode == 0, done.stderr
    assert not modules & {"sklearn", "pandas", "gpytorch", "transformers", "torchvision", "nte_lit.experiments.sweep"}
    assert not modules & {"nte_lit.papers", "nte_lit.classifier", "nte_lit.backbones"}


def test_predict_imports_only_what_it_uses(call):
    start(["cat", "dog"])
    done, modules = imported_by(command(f"predict {FILE} first"))
    assert done.returncode == 0, done.stderr
    assert not modules & {"gpytorch", "transformers", "matplotlib", "nte_lit.learners.learner", "nte_lit.training"}
    assert not modules & {"nte_lit.methods", "nte_lit.fromp", "nte_lit.experiments", "nte_lit.papers"}


def test_a_new_setting_is_an_option(call, capsys, monkeypatch):
    @dataclass(frozen=True)
    class MoreSettings(type(nl.EWC.config)):
        fading: float | None = nl.setting(None, "By what % old tasks fade.", above=0)
        shape: str = nl.setting("flat", "Of the pull.", choices=("flat", "steep"))
        eager: bool = nl.setting(True, "Whether it starts at once.")

    monkeypatch.setitem(METHODS, "ewc", Method(type("More", (nl.EWC,), {"config": MoreSettings()})))
    with pytest.raises(SystemExit):
        main(["sweep", "--help"])
    shown = " ".join(capsys.readouterr().out.split())
    assert "--fading FLOAT By what % old tasks fade (default: unset for ewc)" in shown and "flat, steep" in shown
    line = "run --method ewc --tasks 1 --width 4 --epochs 1 --out out"
    assert "fading must be" in call(f"{line} --fading -1")[1]
    assert call(f"{line} --fading 2 --shape steep --no-eager")[0] == 0
    used = read_results("out/results.json")[0].settings["learner"]
    assert [used["fading"], used["shape"], used["eager"]] == [2, "steep", False]


def test_a_run_of_the_first_release_is_found(call):
    shutil.copytree(Path(__file__).parents[1] / "nbs/reference/samples/1/command", "runs/run-30fea8c9")
    assert call("run --method sgd --tasks 2 --width 4 --epochs 1")[0] == 0
    assert [path.as_posix() for path in Path("runs").glob("*/runs/*")] == ["runs/run-30fea8c9/runs/sgd-817feae904"]


def test_editors_see_the_names_that_programs_get():
    nodes = ast.walk(ast.parse(Path(nl.__file__).read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("nte_lit")]
    static = {alias.name: node.module for node in imports for alias in node.names}
    starred = {}
    exec("from nte_lit import *", {}, starred)
    assert static == {name: value.__module__ for name, value in starred.items()}
    assert pickle.loads(pickle.dumps(starred)) == starred and not hasattr(nl, "absent")


def pictures(folder, label, *seeds):
    Path(folder, label).mkdir(parents=True, exist_ok=True)
    paths = [Path(folder, label, f"{seed}.png") for seed in seeds]
    for seed, path in zip(seeds, paths):
        Image.fromarray(np.random.default_rng(seed).integers(0, 256, (4, 4), np.uint8)).save(path)
    return paths


def start(labels, path=FILE, seeds=(0, 1)):
    nl.ExpertClassifier(None, 64).fit(pictures("first", "any", *seeds), labels).save(path)


def classes():
    return nl.ExpertClassifier.load(FILE).classes_.tolist()


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        status = main(line.split())
        return status, "".join(capsys.readouterr())

    return call


def test_learn_skips_what_is_held(call):
    start(["cat", "dog"])
    pictures("week", "cat", 0, 2, 3)
    status, said = call(f"learn {FILE} week")
    assert status == 0 and "3 read; skipped 1 " in said and "holds 4 examples" in said
    content = FILE.read_bytes()
    assert "skipped 3 " in call(f"learn {FILE} week")[1] and FILE.read_bytes() == content
    assert "holds 1 examples" in call(f"forget {FILE} week")[1] and classes() == ["dog"]


def test_merge_skips_what_is_held(call):
    start(["cat", "dog"])
    start(["cat", "eel"], "theirs", (2, 3))
    assert "holds 4 examples" in call(f"merge {FILE} theirs")[1]
    said = call(f"merge {FILE} theirs")[1]
    assert "theirs: skipped" in said and "holds 4 examples" in said
    start(["Cat", "dog"], "capitals", (4, 5))
    status, said = call(f"merge {FILE} capitals")
    assert status == 1 and "'Cat' of capitals is another spelling of 'cat'" in said


@pytest.mark.parametrize(
    "known, later",
    [
        (["0", "1"], "1.0"),
        (["0.0", "1.0"], "1"),
        ([0, 1], "1.0"),
        ([0.0, 1.0], "1"),
        ([False, True], "TRUE"),
        ([False, True], "1"),
        (["lost", "refund"], "Refund"),
    ],
)
def test_another_spelling_joins_its_class(call, known, later):
    start(known)
    pictures("week", later, 1, 2)
    assert "holds 3 examples in 2 classes" in call(f"learn {FILE} week")[1] and classes() == known
    assert call(f"forget {FILE} week")[0] == 0 and classes() == known[:1]


def test_a_new_number_stays_a_number(call):
    start([0, 1])
    pictures("week", "2.0", 2)
    assert call(f"learn {FILE} week")[0] == 0 and classes() == [0, 1, 2]


def test_spellings_that_were_stored_apart_can_be_forgotten(call):
    start(["Refund", "refund"])
    pictures("week", "Refund", 0)
    assert call(f"forget {FILE} week")[0] == 0 and classes() == ["refund"]


@pytest.mark.parametrize("known, later", [(["007", "008"], "7"), (["cat", "dog"], "NaN")])
def test_a_doubtful_label_is_refused(call, known, later):
    start(known)
    pictures("week", later, 2)
    status, said = call(f"learn {FILE} week")
    assert status == 1 and repr(later) in said and classes() == known


def test_priors_are_stored_by_learn_alone(call):
    start(["cat", "dog"])
    pictures("week", "cat", *range(2, 9))
    call(f"learn {FILE} week")
    equal, counts = call(f"predict {FILE} first"), call(f"predict {FILE} first --priors counts")
    assert equal != counts and call(f"predict {FILE} first") == equal
    call(f"learn {FILE} week --priors counts")
    assert call(f"predict {FILE} first") == counts
    assert call(f"learn {FILE} week --priors often")[0] == 1


def test_a_bad_picture_keeps_its_row(call):
    start(["cat", "dog"])
    shutil.copytree("first/any", "new")
    Path("new/0a.png").write_bytes(Path("new/0.png").read_bytes()[:50])
    status, said = call(f"predict {FILE} new --out answers.csv")
    rows = list(csv.DictReader(Path("answers.csv").read_text("utf-8-sig").splitlines()))
    assert status == 0 and "0a.png" in said
    assert [(Path(row["input"]).stem, row["label"]) for row in rows] == [("0", "cat"), ("0a", ""), ("1", "dog")]
    assert call(f"predict {FILE} new/0a.png")[0] == 1


def test_redirected_answers_are_utf8(call, monkeypatch):
    start(["猫", "пёс"])
    with monkeypatch.context() as patch, open("answers.csv", "wb") as file:
        patch.setattr(sys, "stdout", io.TextIOWrapper(file, "cp1252", write_through=True))
        assert main(["predict", str(FILE), "first"]) == 0
        sys.stdout.flush()
    assert [row["label"] for row in csv.DictReader(Path("answers.csv").read_text("utf-8").splitlines())] == [
        "猫",
        "пёс",
    ]


@pytest.mark.parametrize("saved", [False, True])
def test_ctrl_c_says_whether_the_file_changed(call, monkeypatch, saved):
    start(["cat", "dog"])
    pictures("week", "eel", 2)
    replace = Path.replace

    def interrupted(*paths):
        if saved:
            replace(*paths)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    status, said = call(f"learn {FILE} week")
    assert status == 130 and ("has changed" in said) == saved and ("is unchanged" in said) != saved
    assert ("eel" in classes()) == saved
