import os
import subprocess
import sys
import threading

import pytest

from copilot_hangar.core.system.locking import try_lock

HOLDER = f"""
import pathlib, sys
from {try_lock.__module__} import try_lock
with try_lock(pathlib.Path(sys.argv[1]), 0) as is_held:
    print(is_held, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new/folder/test.lock"


def is_free(path, wait_seconds=0):
    with try_lock(path, wait_seconds) as is_held:
        return is_held


def test_a_lock_is_waited_for_and_is_released_when_its_holder_is_killed(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER, path], **pipes) as holder:
        assert holder.stdout.readline() == "True\n"
        assert not is_free(path)
        assert not is_free(path, 0.1)
        threading.Timer(0.1, holder.kill).start()
        assert is_free(path, 30)


def test_a_failed_attempt_in_the_same_process_leaves_the_lock_held(path):
    with try_lock(path, 0) as is_held:
        assert (is_held, is_free(path), is_free(path)) == (True, False, False)


def test_an_error_releases_the_lock(path):
    with pytest.raises(TimeoutError), try_lock(path, 0):
        raise TimeoutError
    assert is_free(path)


def test_what_the_file_holds_does_not_matter(path):
    path.parent.mkdir(parents=True)
    path.write_bytes(b"\xff damage")
    assert is_free(path)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_only_its_owner_can_reach_a_lock(path):
    with try_lock(path, 0):
        assert [each.stat().st_mode & 0o777 for each in (path, path.parent)] == [0o600, 0o700]
