"""Every public name explains its arguments and its result, and has an example that runs."""

import doctest
import inspect
import re

import pytest
import torch

import nte_lit as nl

each_name = pytest.mark.parametrize("name", nl.__all__)
PARTLY_PUBLIC = {"Likelihood": {"losses", "predict", "hessian"}, "Gaussian": set(), "TangentKernel": set()}


def arguments(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]


@each_name
def test_explains_its_arguments_and_result(name):
    text = inspect.cleandoc(getattr(nl, name).__doc__)
    assert re.findall(r"^    (\w+): ", text.partition("Returns:")[0], re.MULTILINE) == arguments(getattr(nl, name))
    assert re.search(r"^Returns:\n    \S.*^Example:\n    >>> ", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", [name for name in nl.__all__ if inspect.isclass(getattr(nl, name))])
def test_methods_explain_their_arguments(name):
    for member, function in inspect.getmembers(getattr(nl, name), inspect.isroutine):
        ours = (getattr(function, "__module__", None) or "").startswith("nte_lit") and member[0] != "_"
        if ours and member in PARTLY_PUBLIC.get(name, [member]):
            text = inspect.getdoc(function)
            assert text and all(re.search(rf"`{a}`|^    {a}: ", text, re.MULTILINE) for a in arguments(function)), (
                member
            )


@each_name
def test_example(name, tmp_path, monkeypatch):
    if name == "attach":
        pytest.importorskip("transformers"), pytest.importorskip("accelerate")
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    example = doctest.DocTestParser().get_doctest(getattr(nl, name).__doc__, {"nl": nl, "torch": torch}, name, None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert any(line.want for line in example.examples) and not runner.run(example).failed
