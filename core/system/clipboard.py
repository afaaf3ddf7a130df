"""Copying text by every route there is, and saying honestly which of them worked."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
from contextlib import suppress

from msgspec import Struct

_TIMEOUT_SECONDS = 3


class Copied(Struct, frozen=True):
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
    """May take seconds. OSC 52 is the caller's to send, since only it can write to the terminal."""
    return Copied(_to_system(text), _to_tmux(text), asked_terminal)


def clipboard_routes() -> list[str]:
    """The routes that a copy would try. Nothing is copied."""
    import pyperclip

    copy, _ = pyperclip.determine_clipboard()
    helper = getattr(copy, "__name__", "").removeprefix("copy_")
    system = f"system clipboard, through {helper}" if helper else None
    tmux = "tmux's paste buffer" if _is_in_tmux() else None
    return [*filter(None, [system, tmux]), "OSC 52, if the terminal allows it"]


def _is_in_tmux() -> bool:
    return bool(os.environ.get("TMUX") and shutil.which("tmux"))


def _to_system(text: str) -> bool:
    import pyperclip

    confirmed = threading.Event()

    def copy_and_check() -> None:
        # pyperclip returns normally when its helper program fails, so only reading back tells.
        with suppress(Exception):
            pyperclip.copy(text)
            if pyperclip.paste().split() == text.split():
                confirmed.set()

    attempt = threading.Thread(target=copy_and_check, daemon=True)  # It has no timeout of its own.
    attempt.start()
    attempt.join(_TIMEOUT_SECONDS)
    return confirmed.is_set()


def _to_tmux(text: str) -> bool:
    if not _is_in_tmux():
        return False
    # -w also passes it to the outer terminal's clipboard, but needs tmux 3.2.
    for options in (["-w"], []):
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(
                ["tmux", "load-buffer", *options, "-"],
                input=text.encode(),
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
                check=True,
            )
            return True
    return False
