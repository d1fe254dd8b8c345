import subprocess
import sys
from unittest.mock import Mock

from srlfw.parallel import wait_for_parent

PARENT = """
from loky import ProcessPoolExecutor
from srlfw.parallel import end_with_parent
pool = ProcessPoolExecutor(1, initializer=end_with_parent)
print(pool.submit(int).result(), flush=True)
input()
"""


def test_workers_end_when_their_parent_is_killed():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        assert parent.stdout.readline().strip() == b"0"
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the worker holds the pipe open until it ends


def test_on_windows_a_worker_waits_on_its_parents_handle(monkeypatch):
    monkeypatch.setitem(sys.modules, "_winapi", windows := Mock())
    monkeypatch.setattr(sys, "platform", "win32")
    wait_for_parent(7)
    windows.OpenProcess.assert_called_once_with(windows.SYNCHRONIZE, False, 7)
    windows.WaitForSingleObject.assert_called_once_with(windows.OpenProcess.return_value, windows.INFINITE)
