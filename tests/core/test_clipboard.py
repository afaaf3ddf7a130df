"""Copying, through stand-ins for the helper programs that fork as the real ones do."""

import os
import platform
import signal
import sys
from contextlib import suppress

import pytest

from copilot_hangar.core.system.clipboard import Copied
from support.world import put

HELPERS = ["xclip", "xsel", "wl-copy"]
FORKS = """
if "-o" in sys.argv or sys.argv[0].endswith("paste"):
    sys.stdout.buffer.write(held.read_bytes())
else:
    held.write_bytes(sys.stdin.buffer.read())
    if server := os.fork():
        held.with_name("server").write_text(str(server))
    else:
        time.sleep(120)
"""
FAILS = """
print("Usage: helper")
sys.exit("Error: Can't open display")
"""
IGNORES_THE_TEXT = "print('something older')"
HANGS = """
held.with_name("server").write_text(str(os.getpid()))
time.sleep(120)
"""

needs_helpers = pytest.mark.skipif(
    sys.platform != "linux" or "microsoft" in platform.release().lower(),
    reason="other systems would use their real clipboard",
)


@pytest.fixture
def copy_with(world, tmp_path, monkeypatch):
    """Runs `hangar resume --copy` into pipes, and gives what it printed once they have closed."""

    def run(helper, behaviour):
        opening = f"#!{sys.executable}\nimport os, pathlib, sys, time\n"
        opening += f"held = pathlib.Path({str(tmp_path / 'held')!r})\n"
        for name in (helper, "wl-paste"):
            put(tmp_path / "bin" / name, opening + behaviour).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.setenv("WAYLAND_DISPLAY" if helper == "wl-copy" else "DISPLAY", "made-up")
        world.configure("resume.copilot = ['run', '日本']")
        output, errors = world.spawn("resume", world.cli(cwd=None), "--copy").communicate(
            timeout=60
        )
        assert output == "run '日本'\n"
        return errors

    yield run
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(int((tmp_path / "server").read_text("utf-8")), signal.SIGKILL)


@needs_helpers
@pytest.mark.parametrize("helper", HELPERS)
def test_a_helper_that_stays_behind_holds_neither_pipe_nor_terminal(copy_with, tmp_path, helper):
    assert copy_with(helper, FORKS) == "Copied the command to the clipboard.\n"
    assert (tmp_path / "held").read_text("utf-8") == "run '日本'"
    assert os.getsid(int((tmp_path / "server").read_text("utf-8"))) != os.getsid(0)


@needs_helpers
@pytest.mark.parametrize(
    ("helper", "behaviour"),
    [*((each, FAILS) for each in HELPERS), ("xclip", IGNORES_THE_TEXT), ("xclip", HANGS)],
    ids=[*HELPERS, "ignores the text", "hangs"],
)
def test_a_helper_that_does_not_copy_is_neither_heard_nor_believed(copy_with, helper, behaviour):
    errors = copy_with(helper, behaviour)
    assert errors == "No clipboard is within reach, so the command was not copied.\n"


@pytest.mark.parametrize(("tmux", "route"), [(False, "OSC 52"), (True, "tmux's paste buffer")])
def test_other_routes_are_named_and_not_called_a_copy(tmux, route):
    report = Copied(clipboard=False, tmux=tmux, terminal=True).report("it")
    assert route in report
    assert "Copied" not in report
