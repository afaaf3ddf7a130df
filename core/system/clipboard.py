"""Copying text by every route there is, and saying honestly which of them worked."""

from __future__ import annotations

import os
import subprocess
import sys

from msgspec import Struct

from .programs import find_program

_TIMEOUT_SECONDS = 3
# pyperclip returns normally when its helper program fails, so only reading back tells.
_COPY_AND_READ_BACK = """
import sys, pyperclip
text = sys.stdin.buffer.read().decode()
pyperclip.copy(text)
sys.exit(0 if pyperclip.paste().split() == text.split() else 1)
"""


class Copied(Struct, frozen=True):
    """Which routes a text was copied by."""

    clipboard: bool
    """The system's clipboard was read back, and held the text."""
    tmux: bool
    terminal: bool
    """The terminal was asked, with OSC 52. It never says whether it complied."""

    def report(self, what: str) -> str:
        if self.clipboard:
            return f"Copied {what} to the clipboard."
        asked = "asked the terminal to copy it (OSC 52), which it does not confirm"
        if self.tmux:
            also = f", and {asked}" if self.terminal else ""
            return f"Put {what} in tmux's paste buffer{also}."
        if self.terminal:
            return f"No clipboard is within reach for {what}, so Hangar {asked}."
        return f"No clipboard is within reach, so {what} was not copied."


def copy_text(text: str, asked_terminal: bool) -> Copied:
    """Copy text to the system's clipboard and to tmux, which may take seconds.

    OSC 52 is the caller's to send, since only it can write to the terminal.
    """
    return Copied(copy_to_system(text), _to_tmux(text), asked_terminal)


def clipboard_routes() -> list[str]:
    """The routes that a copy would try. Nothing is copied."""
    import pyperclip

    copy, _ = pyperclip.determine_clipboard()
    helper = getattr(copy, "__name__", "").removeprefix("copy_")
    system = f"system clipboard, through {helper}" if helper else None
    tmux = "tmux's paste buffer" if _tmux_program() else None
    return [*filter(None, [system, tmux]), "OSC 52, if the terminal allows it"]


def _tmux_program() -> str | None:
    """None outside tmux."""
    return find_program("tmux", os.environ) if os.environ.get("TMUX") else None


def copy_to_system(text: str) -> bool:
    """Copy text to the system's clipboard, and say whether it could be read back."""
    # In a process of its own, because pyperclip hands its streams to xclip, xsel or wl-copy.
    return _succeeds([sys.executable, "-P", "-c", _COPY_AND_READ_BACK], text)


def _to_tmux(text: str) -> bool:
    # -w also passes it to the outer terminal's clipboard, but needs tmux 3.2.
    tmux = _tmux_program()
    return tmux is not None and any(
        _succeeds([tmux, "load-buffer", *options, "-"], text) for options in (["-w"], [])
    )


def _succeeds(command: list[str], text: str) -> bool:
    """Run a command with the text as its input, cut off from Hangar's output and terminal.

    A clipboard helper stays behind to serve the text. It must not hold a pipe open, print over the
    app, or die with the terminal.
    """
    try:
        subprocess.run(
            command,
            input=text.encode(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            timeout=_TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, UnicodeError, subprocess.SubprocessError):
        return False
    return True
