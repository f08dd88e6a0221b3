"""Unusual pixels and tags are read rightly, or the error names the file."""

import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from nte_lit.data.findings import Remarks
from nte_lit.data.folders import read_folder
from nte_lit.inputs.raw import as_picture

PIXELS = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scans").mkdir()
    return tmp_path / "scans"


def loaded(folder):
    return read_folder(folder.parent, None, Remarks()).inputs[0][[0]][0]


def write_tiff(path, values):
    """One row of grey pixels, in types that Pillow does not write."""
    signed = values.dtype.kind == "i"
    tags = {256: len(values), 257: 1, 258: 8 * values.itemsize, 259: 1, 262: 1, 273: 122, 278: 1, 279: values.nbytes}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in {**tags, 339: 1 + signed}.items())
    path.write_bytes(b"II*\0" + struct.pack("<IH", 8, 9) + entries + bytes(4) + values.tobytes())


@pytest.mark.parametrize("kind", ["<i1", "<i2", "<i4", "<u4"])
def test_pixels_do_not_wrap_around(kind, folder):
    values = np.array([np.iinfo(kind).min, 1, 100, np.iinfo(kind).max], kind)
    write_tiff(folder / "scan.tif", values)
    assert np.allclose(loaded(folder).ravel(), values / 257, rtol=1e-6)
    with pytest.raises(ValueError, match=f"scan.tif.*run from {values[0]:,} to {values[-1]:,}"):
        as_picture(folder / "scan.tif")


@pytest.mark.parametrize("kind", ["<i2", "<u2", "<i4", "<u4"])
def test_sixteen_bits_in_any_type(kind, folder):
    write_tiff(folder / "scan.tif", np.array([0, 257, 25700], kind))
    assert np.asarray(as_picture(folder / "scan.tif"))[0, :, 0].tolist() == [0, 1, 100]


def test_bytes_in_32_bits_do_not_turn_black():
    with pytest.raises(ValueError, match="32-bit pixels"):
        as_picture(Image.fromarray(PIXELS).convert("I"))


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_turns_as_pillow_does(orientation, suffix, folder):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = folder / f"photo.{suffix}"
    Image.fromarray(PIXELS).save(path, exif=exif)
    with Image.open(path) as file:
        expected = np.asarray(ImageOps.exif_transpose(file))
    assert np.array_equal(as_picture(path), expected) and np.array_equal(as_picture(as_picture(path)), expected)
    assert np.array_equal(loaded(folder), expected.transpose(2, 0, 1))


SIDEWAYS = struct.pack("<HHII", ExifTags.Base.Orientation, 3, 1, 6)
TEXT_FOR_A_NUMBER = struct.pack("<HHI4s", ExifTags.Base.YResolution, 2, 4, b"300")
BLOCKS = {  # with the quarter turns that each asks for
    "no tags": (b"written by hand", 0),
    "cut short": (b"II*\0\x08", 0),
    "mistyped tag": (b"II*\0" + struct.pack("<IH", 8, 2) + SIDEWAYS + TEXT_FOR_A_NUMBER + bytes(4), -1),
    "mistyped turn": (b"II*\0" + struct.pack("<IHHHI4s", 8, 1, ExifTags.Base.Orientation, 2, 3, b"up") + bytes(4), 0),
}


@pytest.mark.parametrize("name", BLOCKS)
def test_sound_pixels_outlive_bad_tags(name, folder):
    block, turns = BLOCKS[name]
    Image.fromarray(PIXELS).save(folder / "photo.png", exif=b"Exif\0\0" + block)
    expected = np.rot90(PIXELS, turns)
    assert np.array_equal(as_picture(folder / "photo.png"), expected)
    assert np.array_equal(loaded(folder), expected.transpose(2, 0, 1))
