"""What a rule is, and the pieces that patterns are made of."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from .reach import REACH, Secret

QUOTE = r"(?:\\{0,3}[\"'`])"
"""A quotation mark, which may be escaped inside JSON."""
STRING = r"(?:\\\"([^\n]{1,400}?)\\\"|\"((?:[^\"\n\\]|\\.)++)\"|'((?:[^'\n]|'')++)')"
"""A quoted string, whose last matched group is its text."""
GUTTER = r"(?:[ \t]{0,8}\d{1,6}(?:\. |[:|→\t-]| ?[|│])|[\w./-]{1,120}[:-]\d{1,6}[:-])?[+>-]?"
"""What a diff, a quotation, grep or a numbered listing puts at the start of a line."""
NEWLINE = r"(?:\r?\n|(?:\\r)?\\n)"
WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
"""After an escape such as \\n or %3D, too."""
REST_OF_LINE = r"(?:[^\r\n\\]++|\\(?![rn]))*+"
NEXT_LINE = rf"[ \t]{{0,80}}+{NEWLINE}{GUTTER}[ \t]{{0,80}}+"
"""From the end of one line's text to the start of the next one's."""
GAP = rf"(?:[ \t]{{0,8}}[\\`^]{{1,2}}{NEXT_LINE}|[ \t]{{1,40}}+)"
"""What separates the words of a command, which may go on over several lines."""


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A pattern, compiled on first use: most commands never meet most rules."""
    return re.compile(pattern, re.ASCII)


def match_before(pattern: str, text: str, end: int) -> re.Match[str] | None:
    """A match of the pattern that ends at `end`, and starts shortly before."""
    return compiled(rf"(?:{pattern})\Z").search(text, max(0, end - 140), end)


@dataclass(frozen=True)
class SecretRule:
    """One shape of secret."""

    kind: str
    triggers: Sequence[str]
    """Words, in any case, at whose start the pattern is tried."""
    pattern: str
    """Its last matched group is the secret. Without groups, the whole match is."""
    examples: Sequence[str]
    """Texts with their secrets between « and ». The tests run them."""
    accepts: Callable[[str], bool] = bool
    """Whether what was matched, or the start of it, is really a secret."""
    before: str = ""
    """What must end at the trigger. A group in it is the secret or, if it runs right
    up to the trigger, the start of a secret that ends with the pattern."""
    each: str = ""
    """For a match that holds several secrets: a pattern whose last matched group is one."""
    reach: int = REACH

    def find(self, text: str, start: int) -> Sequence[Secret]:
        """The secrets that this rule finds for a trigger that begins at `start`."""
        match = compiled(self.pattern).match(text, start, start + self.reach)
        if not match:
            return ()
        spans = [match.span(match.lastindex or 0)]
        if self.before:
            earlier = match_before(self.before, text, start)
            if not earlier:
                return ()
            if earlier.lastindex:
                first, last = earlier.span(earlier.lastindex)
                spans = [(first, match.end() if last == start else last)]
        if self.each:
            items = compiled(self.each).finditer(text, *spans[0])
            spans = [item.span(item.lastindex or 0) for item in items]
        return [
            Secret(first, last, self.kind)
            for first, last in spans
            if self.accepts(text[first : min(last, first + 200)])
        ]
