import os
import shutil
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.agents import AWKWARD, StandIn  # noqa: E402
from support.terminal import Terminal  # noqa: E402
from support.world import World  # noqa: E402

KEPT_VARIABLES = {"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "CI", "TEMP", "TMP"}


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    """No test can reach the real home folder, or the real clipboard."""
    for name in set(os.environ) - KEPT_VARIABLES:
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("HANGAR_HOME", str(tmp_path / "hangar"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(tmp_path)
    return World(home)


@pytest.fixture(autouse=True)
def clipboard(monkeypatch):
    copied = []

    def copy(text):
        copied.append(text)
        return True

    monkeypatch.setattr("copilot_hangar.core.system.clipboard.copy_to_system", copy)
    return copied


@pytest.fixture
def folder(tmp_path):
    (tmp_path / AWKWARD).mkdir()
    return str(tmp_path / AWKWARD)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    return StandIn(tmp_path / "bin")


@pytest.fixture
def launches(stand_in):
    """Gives the folder and the arguments of each run of a stand-in."""
    return lambda: [[run["folder"], *run["arguments"]] for run in stand_in.runs()]


@pytest.fixture
def terminal():
    if os.name == "nt" or not (shutil.which("tmux") or os.environ.get("CI")):
        pytest.skip("needs tmux")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # A socket's path must be short.
        terminal = Terminal(Path(folder, "socket"))
        yield terminal
        terminal.tmux("kill-server")
