import gc
import sys
from pathlib import Path

import pytest

import memrefc

ROOT = Path(__file__).parents[2]

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


def identity(ty):
    return memrefc.compile(f"func.func @f(%x: {ty}) -> {ty} {{ return %x : {ty} }}").f


def resident_bytes():
    gc.collect()
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.split("VmRSS:")[1].split()[0])


def growth(call, times):
    """By how many bytes the process grows, once it is warm."""
    for _ in range(20):
        call()
    before = resident_bytes()
    for _ in range(times):
        call()
    return resident_bytes() - before
