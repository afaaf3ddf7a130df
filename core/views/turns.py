"""A conversation by turns: each prompt, with the reply that followed it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..errors import HangarError
from ..model.transcript import Message, Transcript
from ..text.cleaning import counted

_RANGE = re.compile(r"\s*(\d{1,9})?\s*(-|–|\.\.)?\s*(\d{1,9})?\s*")


class TurnRange(Struct, frozen=True):
    """Some turns in a row, numbered from 1, with both ends included."""

    first: int = 1
    last: int | None = None

    @classmethod
    def parse(cls, text: str) -> TurnRange:
        """Read `3`, `3-7`, `3-` or `-7`. Anything else is a `ValueError` that says why."""
        match = _RANGE.fullmatch(text)
        if not match or not (match[1] or match[3]) or (match[3] and not match[2]):
            raise ValueError("give a turn's number, or a range such as 3-7, 3- or -7")
        first = int(match[1] or 1)
        last = first if not match[2] else int(match[3]) if match[3] else None
        if 0 in (first, last):
            raise ValueError("turns are numbered from 1")
        if last is not None and last < first:
            raise ValueError(f"the range runs backwards; try {last}-{first}")
        return cls(first, last)

    def of(self, transcript: Transcript) -> Transcript:
        """The transcript with only these turns. A range may run past the end, but not start so."""
        count = len(transcript.prompts)
        if self.first > count:
            raise HangarError(
                f"There is no turn {self.first}: this session has {counted(count, 'turn')}."
            )
        last = self.last or count
        messages = (each for turn, each in with_turns(transcript) if self.first <= turn <= last)
        return replace(transcript, messages=tuple(messages))


def with_turns(transcript: Transcript) -> Iterator[tuple[int, Message]]:
    """Each message, with its turn's number. What precedes the first prompt is part of turn 1."""
    prompts = 0
    for message in transcript.messages:
        if message.role == "user":
            prompts += 1
        yield max(prompts, 1), message
