"""A short piece of a session's text: what is indexed, ranked, and shown as a snippet."""

from __future__ import annotations

from enum import IntEnum

from msgspec import Struct


class PassageKind(IntEnum):
    ABOUT = 0
    """The session's title, folder, repository and branch."""
    OPENING = 1
    """The start of a turn's prompt, and the start of its answer."""
    PROMPT = 2
    ANSWER = 3
    THINKING = 4
    COMMANDS = 5
    """The commands that a turn ran, and the files that it touched."""
    FAILURE = 6
    OUTPUT = 7
    DIFF = 8
    SUMMARY = 9
    """A checkpoint, or the plan and the todos."""


PROMPT_END = "\n\x1f\n"
"""Parts the prompt from the answer in an opening. Sanitised text cannot hold it."""

_PLACES = {
    PassageKind.THINKING: "thinking",
    PassageKind.COMMANDS: "tools",
    PassageKind.FAILURE: "failed output",
    PassageKind.OUTPUT: "output",
    PassageKind.DIFF: "diff",
    PassageKind.SUMMARY: "summary",
}


class Passage(Struct, frozen=True):
    turn: int
    kind: PassageKind
    text: str
    """Already redacted."""

    @property
    def parts(self) -> list[str]:
        """The text, or an opening's prompt and answer."""
        return self.text.split(PROMPT_END)

    @property
    def place(self) -> str:
        """Where the text was, unless it was in a prompt or an answer."""
        return _PLACES.get(self.kind, "")
