"""Tests for a device other than the CPU. They need pytest and the library's own requirements, and no network."""

import os

import pretend
import pytest
import torch


@pytest.fixture(scope="session")
def device():
    """The one that NTE_LIT_TEST_DEVICE names: cuda, or by default the pretend device."""
    name = os.environ.get("NTE_LIT_TEST_DEVICE", "pretend")
    return pretend.install() if name == "pretend" else torch.empty(0, device=name).device
