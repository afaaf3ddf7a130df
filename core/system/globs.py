"""Globs for folders, repositories and branches."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from ..errors import HangarError
from ..text.cleaning import one_line, sanitise
from .paths import comparable, is_on_windows

_MAX_LENGTH = 1000
_BRACKETS = re.compile(r"\[!?(\]?[^\]/]*)(\]?)")
_RANGE = re.compile(r"(.)-(.)")
_WILDCARD = re.compile(r"[*?[]")
_SET_OR_LONE_BRACKET = re.compile(r"\[(!?+\]?+[^\]]*\])?")


class BadGlobError(HangarError):
    """A glob is malformed, or uses syntax that Hangar does not support."""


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
    """A glob that covers folders and their subfolders.

    `*` stays within one name and `**` spans any number. A glob that does not start at a root may
    match at any depth. Case is ignored in Windows folders, and on macOS.
    """

    def __init__(self, glob: str, home: Path) -> None:
        if glob == "~" or glob.startswith(("~/", "~\\")):
            glob = literal_glob(str(home)) + glob[1:]
        spelled = comparable(glob)
        anywhere = [] if spelled.startswith(("/", "**/")) else ["**"]
        self.parts = anywhere + _names(spelled)
        self._glob = _joined(self.parts)

    def matches(self, folder: str) -> bool:
        spelled = comparable(folder)
        path = _joined(_names(spelled))
        if is_on_windows(spelled):
            return _test_for(self._glob.lower())(path)
        if _test_for(self._glob)(path):
            return True
        return sys.platform == "darwin" and _test_for(self._glob.lower())(path.lower())


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name]


def _joined(names: list[str]) -> str:
    """A path with one slash before and after each name."""
    return "/".join(["", *names, ""])


@lru_cache(maxsize=2048)
def _test_for(glob: str) -> Callable[[str], bool]:
    """The test of whether a glob covers a path. Both are as `_joined` spells them.

    wcmatch is slow to import and to compile, and rules are applied at every start. So the usual
    globs, a folder or the start of its name, are compared as text.
    """
    text = re.sub(r"(?<=[^/])\*/$", "", glob.removeprefix("/**"))
    if text.startswith("/") and not _WILDCARD.search(text):
        if glob.startswith("/**/"):
            return lambda path: text in path
        return lambda path: path.startswith(text)
    literal = max(map(longest_literal, _names(glob)), key=len)
    return lambda path: literal in path and _compiled(glob)(path)


@lru_cache(maxsize=2048)
def _compiled(glob: str) -> Callable[[str], bool]:
    from wcmatch.glob import FORCEUNIX, GLOBSTAR, compile

    def escaped(brackets: re.Match[str]) -> str:
        # In Hangar's globs, `[^a]` and `[[:alpha:]]` are plain sets of those characters.
        return "[" + re.sub(r"[\^[]", r"\\\g<0>", brackets[1]) if brackets[1] else r"\["

    # Each name gets a `_` in front, because wcmatch's wildcards never match `.` or `..`.
    parts = [
        part if part == "**" else "_" + _SET_OR_LONE_BRACKET.sub(escaped, part)
        for part in _names(glob)
    ]
    matcher = compile(_joined(parts) + "**", flags=GLOBSTAR | FORCEUNIX)
    return lambda path: matcher.match(_joined([f"_{name}" for name in _names(path)]))


def literal_glob(text: str) -> str:
    """The glob that matches this very text."""
    return _WILDCARD.sub(r"[\g<0>]", text)


def from_home(glob: str, home: str) -> str:
    """The glob or path starting with `~`, if it lies in that home folder."""
    names = glob.replace("\\", "/").rstrip("/").split("/")
    if names[0] == "~":
        return "/".join(names)
    homes = {comparable(home), comparable(literal_glob(home))} - {"/"}
    for depth in range(1, len(names) + 1):
        if comparable("/".join(names[:depth])) in homes:
            return "/".join(["~", *names[depth:]])
    return glob


def longest_literal(glob: str) -> str:
    """Text that whatever matches the glob must contain."""
    return max(re.split(r"\[!?\]?[^\]]*\]|[*?/]", glob), key=len)


def anchored(glob: str) -> str:
    """The glob with a leading `.` or `..` resolved against the current folder, as in a shell."""
    first, _, rest = glob.replace("\\", "/").partition("/")
    if first not in (".", ".."):
        return glob
    return os.path.normpath(os.path.join(literal_glob(os.getcwd()), first, rest))
