"""What the terminal can show, and whether its background is light. It imports no Textual."""

from __future__ import annotations

import os
import re
import select
import sys
import time
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

# Every terminal answers the second question, so one that ignores the first is not waited for.
_QUESTIONS = b"\x1b]11;?\x1b\\\x1b[c"
_BACKGROUND = re.compile(rb"\]11;rgba?:([0-9a-f]+)/([0-9a-f]+)/([0-9a-f]+)", re.IGNORECASE)
_LAST_ANSWER = re.compile(rb"\x1b\[\?[\d;]*c")
_PATIENCE_SECONDS = 0.1
_PATIENCE_IF_REMOTE_SECONDS = 1.5  # An answer that came later would be taken for keys.
_POLL_SECONDS = 0.005
_LIGHT_BACKGROUNDS = ("7", "15")

Colours = Literal["none", "16", "256", "all"]


class Terminal(Struct, frozen=True):
    colours: Colours = "all"
    is_light: bool = False


def colours_on_offer() -> Colours:
    from rich.console import Console

    if os.environ.get("NO_COLOR"):
        return "none"
    system = os.environ.get("TEXTUAL_COLOR_SYSTEM", "auto")
    if system == "auto":
        system = Console(force_terminal=True, legacy_windows=False).color_system or ""
    known: dict[str, Colours] = {"truecolor": "all", "256": "256"}
    return known.get(system, "16")


def has_light_background(is_app_ready: Callable[[], bool]) -> bool:
    """Ask the terminal, or else go by COLORFGBG. Until the app is ready, waiting costs nothing."""
    if found := _BACKGROUND.search(_ask_terminal(is_app_ready)):
        red, green, blue = (int(digits, 16) / 16 ** len(digits) for digits in found.groups())
        brightness: float = 0.299 * red + 0.587 * green + 0.114 * blue
        return brightness > 0.5
    return os.environ.get("COLORFGBG", "").rpartition(";")[2] in _LIGHT_BACKGROUNDS


def _ask_terminal(is_app_ready: Callable[[], bool]) -> bytes:
    if sys.platform == "win32" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return b""
    import termios
    import tty

    keyboard, answers = sys.stdin.fileno(), b""
    may_be_remote = "SSH_TTY" in os.environ or os.environ.get("TERM_PROGRAM") == "vscode"
    patience = _PATIENCE_IF_REMOTE_SECONDS if may_be_remote else _PATIENCE_SECONDS
    before = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        if _has_input(keyboard, 0):  # Keys typed ahead would be read along with the answers.
            return b""
        os.write(sys.stdout.fileno(), _QUESTIONS)
        deadline = time.monotonic() + patience
        while not _LAST_ANSWER.search(answers):
            if _has_input(keyboard, _POLL_SECONDS):
                if not (received := os.read(keyboard, 256)):
                    break
                answers += received
            elif time.monotonic() > deadline and is_app_ready():
                break
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, before)
    return answers


def _has_input(descriptor: int, seconds: float) -> bool:
    return bool(select.select([descriptor], [], [], seconds)[0])
