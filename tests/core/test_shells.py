import sys

import mslex
import pytest
import shellingham

from copilot_hangar.core.system.shells import shell_line, users_shell


@pytest.mark.parametrize(
    ("folder", "enter"),
    [
        (r"C:\src", r"cd /d C:\src"),
        (r"C:\R & D", r'cd /d "C:\R & D"'),
        (r"C:\%TEMP% x", r'cd /d "C:\\"^%TEMP^%" x"'),
        (r"\\server\share\my app", r'pushd "\\server\share\my app"'),
        ("//wsl.localhost/Ubuntu/src", r"pushd \\wsl.localhost\Ubuntu\src"),
    ],
)
def test_cmd_enters_drives_and_shares(folder, enter):
    assert shell_line(["copilot"], folder, "cmd") == f"{enter} && copilot"


def test_cmd_passes_on_awkward_arguments_whole():
    arguments = [r"C:\Program Files\x.exe", "", 'a "b" & c', "%PATH%!", "x|y>z", "end \\", "(^)"]
    assert mslex.split(shell_line(arguments, None, "cmd")) == arguments


@pytest.mark.parametrize(
    ("variables", "running", "shell"),
    [
        ({}, "cmd", "cmd"),
        ({"PROMPT": "$P$G"}, "pwsh", "powershell"),
        ({}, "bash", "posix"),
        ({}, None, "powershell"),
        ({"SHELL": r"C:\Git\bin\bash.exe"}, "cmd", "posix"),
    ],
)
def test_on_windows_the_running_shell_decides(monkeypatch, variables, running, shell):
    def detect_shell():
        if running is None:
            raise shellingham.ShellDetectionFailure
        return running, f"{running}.exe"

    monkeypatch.setattr(shellingham, "detect_shell", detect_shell)
    monkeypatch.setattr(sys, "platform", "win32")
    assert users_shell(variables) == shell
