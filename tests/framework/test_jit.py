import os
import subprocess
import sys
from pathlib import Path

MAIN = """
import logging
logging.basicConfig(level=logging.INFO)
from srlfw.kernels import kernel
from inner import inner

@kernel
def outer():
    return inner() + 1

print(outer())
"""


def run(value, **environment):
    if value is not None:
        Path("inner.py").write_text(
            f"from srlfw.kernels import kernel\n@kernel\ndef inner():\n    return {value}\n"
        )
    done = subprocess.run(
        [sys.executable, "-B", "main.py"],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | environment,
    )
    return int(done.stdout), "Compiling" in done.stderr


def test_only_a_run_that_compiles_says_so_and_a_changed_callee_is_noticed():
    Path("main.py").write_text(MAIN)
    assert [run(1), run(None), run(5)] == [(2, True), (2, False), (6, True)]


def test_kernels_run_where_no_cache_can_be_written():
    Path("main.py").write_text(MAIN)
    Path("__pycache__").write_text("a file, so that not even root can make the folder")
    assert run(1, XDG_CACHE_HOME=str(Path("__pycache__").resolve()), HOME=os.devnull) == (2, True)
