"""A saved file is whole, and has the permissions and the links that its owner expects."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from nte_lit.core.storage import replacing, restore, save, write_json

WRITERS = {"tensors": lambda path: save(path, "sample", torch.ones(2)), "json": lambda path: write_json(path, [1])}


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("umask, expected", [(0o022, 0o644), (0o002, 0o664), (0o077, 0o600)])
def test_a_new_file_follows_the_umask(writer, umask, expected, tmp_path):
    before = os.umask(umask)
    try:
        WRITERS[writer](tmp_path / "new")
    finally:
        os.umask(before)
    assert mode(tmp_path / "new") == expected


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("kept", [0o600, 0o664, 0o444])
def test_an_old_file_keeps_its_mode(writer, kept, tmp_path):
    path = tmp_path / "old"
    path.write_text("before")
    path.chmod(kept)
    WRITERS[writer](path)
    assert mode(path) == kept and path.read_bytes() != b"before"


def test_links_are_followed(tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "current").symlink_to("store/v1")  # which is not there yet
    (tmp_path / "latest").symlink_to("current")
    for value in (1, 2):
        save(tmp_path / "latest", "sample", value)
        assert restore(tmp_path / "store/v1", "sample") == value
    assert (tmp_path / "latest").is_symlink() and (tmp_path / "current").is_symlink()


def test_only_a_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in [("pipe", "a folder or a device"), ("absent/a", "no folder")]:
        with pytest.raises(OSError, match=cause):
            write_json(tmp_path / name, 1)


def test_threads_do_not_collide(tmp_path):
    path = tmp_path / "shared"

    def save_and_read(value):
        save(path, "sample", torch.full((1000,), value))
        return path.read_bytes()

    with ThreadPoolExecutor(4) as pool:
        versions = set(pool.map(save_and_read, range(60)))
    assert os.listdir(tmp_path) == ["shared"]
    for version in versions:
        path.write_bytes(version)
        assert len(restore(path, "sample").unique()) == 1


def test_another_process_is_left_alone_until_it_dies(tmp_path):
    path = tmp_path / "shared"
    program = """import sys, pathlib
from nte_lit.core.storage import replacing
with replacing(pathlib.Path(sys.argv[1])) as partial:
    partial.write_text("theirs")
    print(partial, flush=True)
    input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with replacing(path) as ours, subprocess.Popen([sys.executable, "-c", program, path], **pipes) as other:
        ours.write_text("ours")
        theirs = other.stdout.readline().strip()
        write_json(path, 1)
        assert os.path.exists(theirs)
        other.kill()
    assert path.read_text() == "ours"
    write_json(path, 2)
    assert os.listdir(tmp_path) == ["shared"]
