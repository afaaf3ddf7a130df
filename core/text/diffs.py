"""Unified diffs: making them, and taking them apart.

Hangar's diffs have one form. Each file has a `--- path` and a `+++ path` line, with the path as
the agent gave it or `/dev/null` for a missing side, and then hunks whose counts are right.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

NO_FILE = "/dev/null"

_CONTEXT_LINES = 3
_HUNK_HEADER = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_FILE_HEADER = re.compile(r"\n--- .*\n\+\+\+ .*(?=\n@@ |\n--- )")
_CHANGED_LINE = re.compile(r"\n[-+](.*)")
_MAX_LINE_PAIRS = 100_000_000
"""The shortest diff takes a bit of memory for each pair of an old and a new line."""
_MAX_CHANGES_IN_HUGE_TEXT = 2000


class Hunk(Struct, frozen=True):
    old_start: int
    """The number of its first line in the old text, from 1."""
    new_start: int
    lines: list[str]
    """Each begins with a space, `-` or `+`, and has no line end."""


class FileDiff(Struct, frozen=True):
    """The part of a diff that is about one file."""

    old_path: str
    new_path: str
    hunks: list[Hunk]

    @property
    def path(self) -> str:
        return self.old_path if self.new_path == NO_FILE else self.new_path

    @property
    def added(self) -> int:
        return sum(_marks(hunk).count("+") for hunk in self.hunks)

    @property
    def removed(self) -> int:
        return sum(_marks(hunk).count("-") for hunk in self.hunks)

    @property
    def text(self) -> str:
        """The diff in Hangar's form. Empty if the file is neither changed, made nor removed."""
        hunks = "".join(map(self._text_of, self.hunks))
        if not hunks and self.old_path == self.new_path:
            return ""
        old_path, new_path = self.old_path.replace("\n", " "), self.new_path.replace("\n", " ")
        return f"--- {old_path}\n+++ {new_path}\n{hunks}"

    def _text_of(self, hunk: Hunk) -> str:
        """Empty if it changes no line."""
        marks = _marks(hunk)
        if not marks.strip():
            return ""
        old_start = 1 if self.old_path == NO_FILE else hunk.old_start
        new_start = 1 if self.new_path == NO_FILE else hunk.new_start
        old = _span(old_start, len(marks) - marks.count("+"))
        new = _span(new_start, len(marks) - marks.count("-"))
        return "\n".join([f"@@ -{old} +{new} @@", *hunk.lines, ""])


def diff_of_texts(path: str, old: str | None, new: str | None) -> str:
    """The diff between two texts of a file, where None means that the file does not exist."""
    old_path = NO_FILE if old is None else path
    new_path = NO_FILE if new is None else path
    return FileDiff(old_path, new_path, hunks_between(old or "", new or "")).text


def hunks_between(old: str, new: str) -> list[Hunk]:
    old_lines, new_lines = lines_of(old), lines_of(new)
    hunks: list[Hunk] = []
    done = 0  # How many of the old lines are dealt with.
    for old_from, old_to, new_from, new_to in _changes(old_lines, new_lines):
        if hunks and old_from - done <= 2 * _CONTEXT_LINES:
            hunks[-1].lines.extend(_marked(" ", old_lines[done:old_from]))
        else:
            if hunks:
                hunks[-1].lines.extend(_marked(" ", old_lines[done : done + _CONTEXT_LINES]))
            before = _marked(" ", old_lines[max(0, old_from - _CONTEXT_LINES) : old_from])
            hunks.append(Hunk(old_from - len(before) + 1, new_from - len(before) + 1, before))
        hunks[-1].lines.extend(_marked("-", old_lines[old_from:old_to]))
        hunks[-1].lines.extend(_marked("+", new_lines[new_from:new_to]))
        done = old_to
    if hunks:
        hunks[-1].lines.extend(_marked(" ", old_lines[done : done + _CONTEXT_LINES]))
    return hunks


def split_diff(diff: str) -> list[FileDiff]:
    """Each file's part of a unified diff, without any other lines, such as git's.

    A hunk's counts serve only to tell its lines from headers, so they may be wrong.
    """
    lines = diff.replace("\r\n", "\n").replace("\r", "␍").removesuffix("\n").split("\n")
    files: list[FileDiff] = []
    old_left = new_left = 0
    position = 0
    while position < len(lines):
        line = lines[position]
        if line.startswith("--- ") and _is_header(lines, position, old_left, new_left):
            files.append(FileDiff(line[4:], lines[position + 1][4:], []))
            old_left = new_left = 0
            position += 1
        elif files and (header := _HUNK_HEADER.match(line)):
            old_start, old_left, new_start, new_left = (int(each or 1) for each in header.groups())
            # An empty side is given the number of the line before it.
            old_start = old_start if old_left else old_start + 1
            new_start = new_start if new_left else new_start + 1
            files[-1].hunks.append(Hunk(old_start, new_start, []))
        elif line.startswith("diff "):
            old_left = new_left = 0
        elif files and files[-1].hunks:
            if not line and old_left > 0 and new_left > 0:
                line = " "  # Some programs strip the space from an unchanged empty line.
            if line.startswith((" ", "-", "+")):
                files[-1].hunks[-1].lines.append(line)
                if line[0] != "+":
                    old_left -= 1
                if line[0] != "-":
                    new_left -= 1
        position += 1
    return files


def changed_lines(diff: str) -> list[str]:
    """The text of each line that a diff in Hangar's form adds or removes, without its mark."""
    in_hunks = diff.partition("\n@@ ")[2]
    return _CHANGED_LINE.findall(_FILE_HEADER.sub("\n", in_hunks))


def lines_of(text: str) -> list[str]:
    """A text's lines. Unlike `str.splitlines`, it keeps form feeds and U+2028 inside a line."""
    if not text:
        return []
    if "\r" in text:  # Looking for one character is many times quicker than for two.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def _is_header(lines: list[str], position: int, old_left: int, new_left: int) -> bool:
    """Whether a `--- ` line names a file. It could also remove a line that begins with `-- `."""
    following = [*lines[position + 1 : position + 3], "", ""]
    if not following[0].startswith("+++ "):
        return False
    if old_left <= 0 or new_left <= 0:
        return True
    return following[1].startswith("@@ ") and (old_left, new_left) != (1, 1)


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """Each range of old lines that is replaced, with the range of new lines that replaces it."""
    if not (old and new):
        if old or new:
            yield 0, len(old), 0, len(new)
        return
    from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix  # Slow to import.

    # rapidfuzz compares the items of a list by their hashes, so each line is given a number.
    numbers: dict[str, int] = {}
    before = [numbers.setdefault(line, len(numbers)) for line in old]
    after = [numbers.setdefault(line, len(numbers)) for line in new]
    start = Prefix.similarity(before, after)
    same_end = Postfix.similarity(before[start:], after[start:])
    old_end, new_end = len(old) - same_end, len(new) - same_end
    limit = _MAX_CHANGES_IN_HUGE_TEXT
    if (old_end - start) * (new_end - start) <= _MAX_LINE_PAIRS:
        opcodes = Indel.opcodes(before, after)
    elif Levenshtein.distance(before, after, score_cutoff=limit) <= limit:
        opcodes = Levenshtein.opcodes(before, after, score_hint=limit)
    else:
        yield start, old_end, start, new_end
        return
    old_from = new_from = 0
    for block in opcodes.as_matching_blocks():  # The last is empty, and lies at the very end.
        if (old_from, new_from) != (block.a, block.b):
            yield old_from, block.a, new_from, block.b
        old_from, new_from = block.a + block.size, block.b + block.size


def _marked(mark: str, lines: Iterable[str]) -> list[str]:
    return [mark + line for line in lines]


def _marks(hunk: Hunk) -> str:
    return "".join([line[:1] for line in hunk.lines])


def _span(start: int, length: int) -> str:
    return f"{max(start, 1)},{length}" if length else f"{max(start - 1, 0)},0"
