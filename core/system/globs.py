"""Globs for folders, repositories and branches."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import HangarError
from ..text.cleaning import one_line, sanitise
from .paths import comparable, is_on_windows

_MAX_LENGTH = 1000
_BRACKETS = re.compile(r"\[!?(\]?[^\]/]*)(\]?)")
_RANGE = re.compile(r"(.)-(.)")


class BadGlobError(HangarError):
    pass


def checked_glob(glob: str) -> str:
    """The glob without outer spaces. Refuses one that would not do what it seems to say."""
    glob = glob.strip()
    if reason := _fault(glob):
        raise BadGlobError(f'"{one_line(sanitise(glob))[:80]}" is not a usable glob: {reason}.')
    return glob


def _fault(glob: str) -> str | None:
    if not glob:
        return "it is empty"
    if len(glob) > _MAX_LENGTH:
        return f"it is longer than {_MAX_LENGTH} characters"
    if sanitise(glob) != glob or "\n" in glob:
        return "it holds a control character"
    if re.search(r"\{[^{}]*,[^{}]*\}", glob):
        return "{a,b} is not supported, so give each its own glob"
    for members, closing in _BRACKETS.findall(glob):
        if not closing:
            return "a [ is never closed; write [[] for a literal one"
        if any(first > last for first, last in _RANGE.findall(members)):
            return f"the range in [{members}] runs backwards"
    return None


class FolderGlob:
    """Covers subfolders. `*` stays within one name and `**` spans any number.

    A glob that does not start at a root may match at any depth.
    """

    def __init__(self, glob: str, home: Path) -> None:
        if glob == "~" or glob.startswith(("~/", "~\\")):
            glob = literal_glob(str(home)) + glob[1:]
        spelled = comparable(glob)
        anywhere = [] if spelled.startswith("/") else ["**"]
        self.parts = anywhere + [part for part in spelled.split("/") if part]

    def matches(self, folder: str) -> bool:
        spelled = comparable(folder)
        names = [name for name in spelled.split("/") if name]
        reached = {0}  # How many of the names the parts so far can have used up.
        for part in self.parts:
            if part == "**":
                reached = set(range(min(reached), len(names) + 1))
                continue
            wanted = part.lower() if is_on_windows(spelled) else part
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], wanted)}
            if not reached:
                return False
        return True


def literal_glob(text: str) -> str:
    return re.sub(r"[*?[]", r"[\g<0>]", text)


def longest_literal(glob: str) -> str:
    """Text that whatever matches the glob must contain."""
    return max(re.split(r"\[!?\]?[^\]]*\]|[*?/]", glob), key=len)


def anchored(glob: str) -> str:
    """`.` and `..` mean the current folder, as they do in the shell."""
    first, _, rest = glob.replace("\\", "/").partition("/")
    if first not in (".", ".."):
        return glob
    return os.path.normpath(os.path.join(literal_glob(os.getcwd()), first, rest))
