"""Where in one session a search matches."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Protocol

from msgspec import Struct

from ..text.highlight import Span
from .conversation import Conversation, Field, Position


class Matcher(Protocol):
    """What finds a search in a text: the list's `Highlighter`, or a `TypedText`."""

    def spans(self, text: str) -> list[Span]: ...

    def is_in(self, text: str) -> bool: ...

    def variety(self, text: str) -> int:
        """How many different words of the search the text has."""


class TypedText(Struct, frozen=True):
    """A search for exactly these characters, in any case, anywhere in a word."""

    text: str = ""

    def __bool__(self) -> bool:
        return bool(self.text.strip())

    def spans(self, text: str) -> list[Span]:
        return [match.span() for match in re.finditer(re.escape(self.text), text, re.IGNORECASE)]

    def is_in(self, text: str) -> bool:
        return self.text.casefold() in text.casefold()

    def variety(self, text: str) -> int:
        return int(self.is_in(text))


class BestMatch(Struct, frozen=True):
    position: Position
    words: int
    """How many different words of the search its text has."""


def matching_lines(texts: Iterable[tuple[Position, str]], matcher: Matcher) -> Iterator[Position]:
    """The first match on each line of the texts."""
    for position, text in texts:
        for number, line in enumerate(text.split("\n")):
            if matcher.is_in(line):
                spans = matcher.spans(line)
                yield position._replace(line=number, column=spans[0][0] if spans else 0)


def best_match(conversation: Conversation, matcher: Matcher, enough: int) -> BestMatch | None:
    """The line with the most words of the search, in the first text with the most.

    Output and diffs win only with more words than any other text. `enough` words end the search.
    """
    best: tuple[tuple[int, bool], Position, str] | None = None
    for number in range(conversation.turn_count + 1):
        for position, text in conversation.texts_where(number, matcher.is_in):
            merit = (matcher.variety(text), position.field not in (Field.DIFF, Field.OUTPUT))
            if best is None or merit > best[0]:
                best = (merit, position, text)
        if best and best[0] >= (enough, True):
            break
    if best is None:
        return None
    (words, _), position, text = best
    lines = text.split("\n")
    found = matching_lines([(position, text)], matcher)
    return BestMatch(
        max(found, key=lambda at: matcher.variety(lines[at.line]), default=position), words
    )
