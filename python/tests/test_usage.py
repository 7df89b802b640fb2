"""The installed command, the example, and the code in the README and the manual."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from common import ROOT

import memrefc

COMMAND = Path(sysconfig.get_path("scripts"), "memrefc")


def run(*command, **options):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False, **options)


def test_the_command_runs_code_with_no_c_compiler():
    flags = "run examples/c/smooth.mlir -e smooth --input examples/c/signal.npy"
    assert run(COMMAND, *flags.split(), env={**os.environ, "PATH": ""}).stdout == "[2.0, 1.0, 2.0, 6.0]\n"


def test_the_command_keeps_its_statuses():
    assert run(COMMAND, "--version").stdout.startswith(f"memrefc {memrefc.__version__} ")
    assert [run(COMMAND, flag).returncode for flag in ["--list-ops", "missing.mlir", "--wrong"]] == [0, 1, 2]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_the_command():
    with subprocess.Popen([COMMAND, "-", "-o", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # More than a pipe holds, so the compiler is reading when this returns.
        process.stdin.write(b"\n" * (1 << 20))
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=60), process.stderr.read()) == (-signal.SIGINT, b"")


def test_importing_brings_in_no_framework():
    script = "import sys, memrefc; print({'jax', 'torch', 'ml_dtypes', 'numpy'} & set(sys.modules))"
    assert run(sys.executable, "-c", script).stdout == "set()\n"


def test_the_example():
    assert run(sys.executable, "examples/python/main.py").stdout == "[[5.0, 14.0], [14.0, 50.0]]\n"


def follow(text, tmp_path):
    """Runs the Python in `text`. A comment after a `print` says what it prints."""
    script = "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    expected = re.findall(r"print\(.*\)  # (.*)", script)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert expected
    assert printed.splitlines() == expected


def test_the_readme(tmp_path):
    follow((ROOT / "README.md").read_text(encoding="utf-8"), tmp_path)


@pytest.mark.parametrize("heading", ["Compiling", "JAX", pytest.param("PyTorch", id="torch")])
def test_the_manual(heading, tmp_path):
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    follow(manual.split(f"\n## {heading}\n")[1].split("\n## ")[0], tmp_path)
