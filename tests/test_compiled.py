"""The compiled kernels as the learners use them. Each kernel's own tests are on its page."""

import copy
import math
import os
import platform
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from unittest.mock import patch

import pytest
import torch
from torch import nn

import nte_lit as nl
from nte_lit.compiled import evidence, passes, sparse, threads, tiles, whitening
from nte_lit.tangent.oracle import assert_close, flat

SUMS = (evidence, "sum_products"), (evidence, "sum_formed")
NTE_KERNELS = *SUMS, (sparse, "sum_outer"), (passes, "write_from_logs")
LEARNERS = {
    "nte": (partial(nl.NTE, eta=0.05), NTE_KERNELS),
    "nte from a seed point, clipped": (partial(nl.NTE, seed_point="init", scale=0.02, clip=0.03), NTE_KERNELS),
    "two-signed": (partial(nl.TwoSignedNTE, weighting="independent"), SUMS),
    "fromp": (
        partial(nl.FROMP, n_memory=8, jitter=1e-2, optimizer=partial(torch.optim.SGD, lr=1e-3)),
        [(whitening, "solve_whitened")],
    ),
}
each_learner = pytest.mark.parametrize("name", LEARNERS)


@contextmanager
def compiling(on, n_threads=2):
    before = torch.get_num_threads()
    torch.set_num_threads(n_threads)
    try:
        with patch.object(threads, "WORTH_COMPILING", 0 if on else math.inf):
            yield
    finally:
        torch.set_num_threads(before)


def network():
    torch.manual_seed(0)
    layers = nn.Conv2d(17, 19, 3, padding=1), nn.Tanh(), nn.Flatten(), nn.Linear(76, 40), nn.Tanh(), nn.Linear(40, 3)
    return nn.Sequential(*layers)


def batch(seed):
    return torch.randn(24, 17, 2, 2, generator=torch.Generator().manual_seed(seed)), torch.arange(24) % 3


def taught(learner, seeds):
    for seed in seeds:
        learner.step(*batch(seed))
        learner.step(*batch(seed))
        learner.end_task(batch(seed))
    return learner


def learned(learner):
    if isinstance(learner, nl.TwoSignedNTE):  # which leaves the weights alone
        return torch.cat([learner.evidence.sums[part] for part in ("odd", "even")])
    return flat(learner.model) - flat(network())


@each_learner
def test_learns_as_torch_does(name):
    method, kernels = LEARNERS[name]
    with compiling(False):
        expected = taught(method(network()), range(2))
    with compiling(True), ExitStack() as stack:
        calls = [stack.enter_context(patch.object(*kernel, wraps=getattr(*kernel))) for kernel in kernels]
        found = taught(method(network()), range(2))
    assert all(kernel.called for kernel in calls)
    assert_close(found.predict(batch(9)[0]), expected.predict(batch(9)[0]), 1e-5)
    assert_close(learned(found), learned(expected), 1e-4)


@each_learner
def test_resumes_bit_for_bit(name):
    method = LEARNERS[name][0]
    with compiling(True):
        first = taught(method(network()), [0])
        second = method(copy.deepcopy(first.model))
        second.load_state_dict(copy.deepcopy(first.state_dict()))
        assert torch.equal(*(learned(taught(each, [1, 2])) for each in (first, second)))


def test_the_sums_do_not_depend_on_the_threads():
    torch.manual_seed(0)
    delta = torch.randn(40, 1, 90)
    a = torch.randn(40, 1, 200)
    sign = torch.randn(90, 200).sign()
    found = torch.zeros(2, 2, 90, 200)
    for n_threads, (tiled, by_rows) in zip((1, 3), found):
        with compiling(True, n_threads):
            evidence.sum_products(delta, a, [torch.zeros(1, 2).long().numpy()], sign, tiled, (0.05, 1, 1e-6))
            sparse.sum_outer([(delta[:, 0], a[:, 0], sign, 0 * sign, by_rows)], (0.05, 1, 1e-6))
    assert torch.equal(*found) and found.ne(0).all()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86-64's instructions")
@pytest.mark.parametrize("features, register_bytes", [("+sse2", 16), ("+avx,+avx2,+fma", 32)])
def test_on_an_older_processor_with_no_compiler(features, register_bytes, tmp_path):
    if register_bytes > tiles.REGISTER_BYTES:
        pytest.skip("this processor is older still")
    processor = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, __file__], env=os.environ | processor | {"PATH": ""}, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(register_bytes), done.stderr


@contextmanager
def broken_import(error):
    threads.can_compile.cache_clear()
    try:
        with patch.object(threads, "import_module", side_effect=error):
            yield
    finally:
        threads.can_compile.cache_clear()


@each_learner
@pytest.mark.parametrize("error", [ImportError("NumPy is too new"), OSError("no libllvmlite.so")])
def test_torch_takes_over_without_numba(name, error):
    method = LEARNERS[name][0]
    with compiling(False):
        expected = taught(method(network()), range(2))
    with compiling(True), broken_import(error):
        assert torch.equal(learned(taught(method(network()), range(2))), learned(expected))


@pytest.mark.parametrize("fault", ["sys.modules['llvmlite'] = None", "os.environ['NUMBA_DISABLE_JIT'] = '1'"])
def test_a_process_without_a_compiler(fault):
    program = f"import os, sys; {fault}; from nte_lit.compiled import threads; print(threads.worth_compiling(2**40))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "False", done.stderr


if __name__ == "__main__":
    test_learns_as_torch_does("nte")
    print(tiles.REGISTER_BYTES)
