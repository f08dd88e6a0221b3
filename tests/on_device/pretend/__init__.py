"""The torch device "pretend", which finds misplaced tensors and counts reads where there is no GPU.

It shows nothing of a GPU's speed, memory, rounding or libraries. Building it needs g++.
"""

import hashlib
import subprocess
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import torch
from filelock import FileLock

SOURCE = Path(__file__).with_name("device.cpp")


def built():
    home, key = Path(torch.__file__).parent, hashlib.sha256(SOURCE.read_bytes() + torch.__version__.encode())
    library = SOURCE.parent / "__pycache__" / f"{key.hexdigest()[:16]}.so"
    library.parent.mkdir(exist_ok=True)
    with FileLock(library.with_suffix(".lock")):
        if not library.exists():
            flags = [
                "-std=c++20",
                "-shared",
                "-fPIC",
                f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
            ]
            paths = [f"-I{home}/include", f"-L{home}/lib", "-lc10", "-ltorch_cpu"]
            subprocess.run(["g++", *flags, SOURCE, *paths, "-o", library.with_suffix(".part")], check=True)
            library.with_suffix(".part").rename(library)
    return library


def gates(from_input, from_state, biases, n):
    return ((g if b is None else g + b).chunk(n, 1) for g, b in zip((from_input, from_state), biases or (None, None)))


def lstm_cell(from_input, from_state, cell, *biases):
    admit, keep, new, show = map(torch.add, *gates(from_input, from_state, biases, 4))
    cell = keep.sigmoid() * cell + admit.sigmoid() * new.tanh()
    return show.sigmoid() * cell.tanh(), cell, cell.new_empty(0)


def gru_cell(from_input, from_state, state, *biases):
    (reset, keep, new), (own_reset, own_keep, own_new) = gates(from_input, from_state, biases, 3)
    new = (new + (reset + own_reset).sigmoid() * own_new).tanh()
    return new.lerp(state, (keep + own_keep).sigmoid()), state.new_empty(0)


def install():
    """Add the device to this process, for good. It draws from the CPU's generator."""
    torch.ops.load_library(built())
    torch.utils.rename_privateuse1_backend("pretend")
    for cell in (lstm_cell, gru_cell):  # torch expects these of every device but the CPU
        torch.library.impl(f"aten::_thnn_fused_{cell.__name__}", "AutogradPrivateUse1", cell)
    answers = {"is_available": True, "is_initialized": True, "_is_in_bad_fork": False, "device": nullcontext()}
    answers |= {"device_count": 1, "current_device": 0, "get_amp_supported_dtype": [torch.float16, torch.bfloat16]}
    answers |= {"get_rng_state": torch.zeros(1, dtype=torch.uint8), "set_rng_state": None, "manual_seed_all": None}
    module = SimpleNamespace(**{name: lambda *_, answer=answer: answer for name, answer in answers.items()})
    torch._register_device_module("pretend", module)
    return torch.device("pretend", 0)
