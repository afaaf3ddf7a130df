"""Where an open session is running, and the way to its tmux pane. No key is ever sent to it."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from ..errors import HangarError
from ..system.programs import find_program
from ..text.cleaning import one_line, sanitise

_TMUX_SECONDS = 3
_PANE_FORMAT = "#{pane_pid} #{pane_id} #{session_id} #{session_name}:#{window_index}.#{pane_index}"
# What stands between an agent and the program that the user would look for.
_GO_BETWEENS = frozenset(
    "bash cmd copilot dash doas env fish hangar ksh login node nu powershell pwsh sh su sudo tcsh"
    " zsh".split()
)


class Pane(Struct, frozen=True):
    socket: str
    id: str
    session_id: str
    """The id of its tmux session."""
    name: str
    """As people write it: "work:2.0"."""


class Whereabouts(Struct, frozen=True):
    pid: int
    terminal: str = ""
    host: str = ""
    """The program that it runs in, such as a terminal or an editor."""
    pane: Pane | None = None

    def __str__(self) -> str:
        """Such as "in tmux pane work:2.0 (process 4242)"."""
        if self.pane:
            return f"in tmux pane {self.pane.name} (process {self.pid})"
        place = [self.host and f"in {self.host}", self.terminal and f"on {self.terminal}"]
        known = " ".join(filter(None, place))
        return f"{known} (process {self.pid})" if known else f"as process {self.pid}"


class Tmux:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables

    def pane_led_by(self, leader: int, owners_variables: Mapping[str, str]) -> Pane | None:
        """Not by `TMUX_PANE`, which an editor or a terminal that a pane started inherits too."""
        sockets = filter(None, map(_socket_in, (owners_variables, self._variables)))
        for socket in dict.fromkeys(sockets):
            for line in (self._run(socket, "list-panes", "-a", "-F", _PANE_FORMAT) or "").split(
                "\n"
            ):
                if line.startswith(f"{leader} "):
                    _, pane_id, session_id, name = line.split(" ", 3)
                    return Pane(socket, pane_id, session_id, sanitise(name))
        return None

    def is_around(self, pane: Pane) -> bool:
        """Whether Hangar runs in the same tmux server."""
        own = _socket_in(self._variables)
        return bool(own) and os.path.realpath(own) == os.path.realpath(pane.socket)

    def can_reach(self, pane: Pane) -> bool:
        """From another server it would take one tmux inside another."""
        return self.is_around(pane) or not _socket_in(self._variables)

    def select(self, pane: Pane) -> None:
        for command in ("select-window", "select-pane"):
            if self._run(pane.socket, command, "-t", pane.id) is None:
                raise HangarError(f"tmux could not go to pane {pane.name}.")
        if self.is_around(pane):  # This fails only where no client is attached to be switched.
            self._run(pane.socket, "switch-client", "-t", pane.session_id)

    def _run(self, socket: str, *arguments: str) -> str | None:
        """What the command printed, or None if it failed."""
        if program := find_program("tmux", self._variables):
            with suppress(OSError, subprocess.SubprocessError):
                return subprocess.run(
                    [program, "-u", "-S", socket, *arguments],
                    env=self._variables,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_TMUX_SECONDS,
                    check=True,
                ).stdout.decode(errors="replace")
        return None


def find_whereabouts(pid: int, tmux: Tmux) -> Whereabouts:
    """As much as the system tells. Of the process's environment, only `TMUX` is used."""
    import psutil

    leader, terminal, host, variables = 0, "", "", {}
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        if sys.platform != "win32":
            # The first process on its terminal. psutil cannot name terminals newer than itself.
            leader, terminal = os.getsid(pid), process.terminal() or ""
            if leader == os.getsid(0):
                return Whereabouts(pid, host="this terminal")
        names = (each.name() for each in process.parents() if each.pid > 1)
        host = next((name for name in names if not _is_go_between(name)), "")
        variables = process.environ()
    pane = tmux.pane_led_by(leader, variables) if leader else None
    return Whereabouts(pid, terminal, one_line(sanitise(host)), pane)


def _is_go_between(name: str) -> bool:
    plain = name.lower().removesuffix(".exe").lstrip("-")
    return plain in _GO_BETWEENS or plain.startswith(("python", "mainthread"))


def _socket_in(variables: Mapping[str, str]) -> str:
    return variables.get("TMUX", "").rsplit(",", 2)[0]
