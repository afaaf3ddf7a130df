"""A transcript as numbered turns, for reading on screen. Only what is asked for is redacted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from time import localtime, strftime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..model.session import Session
from ..model.transcript import Message, Notice, Part, Speech, ToolCall, Transcript, rewrite_text
from ..text.cleaning import one_line
from .changes import FileChange, changes_of, subjects_of_commits
from .wording import call_summary, ending_summary

_LONGEST_INLINE_COMMAND = 160
_HEADLINE_LENGTH = 400


class Field(IntEnum):
    """What a part can show, from top to bottom."""

    HEADING = 0
    GROUP = 1
    """The line that stands for a run of thinking and calls."""
    TEXT = 2
    """What was said or thought, or a call's summary."""
    COMMAND = 3
    DIFF = 4
    OUTPUT = 5
    ANSWER = 6


class Position(NamedTuple):
    """A place in the text itself, which no width or fold changes. They sort in reading order."""

    section: int = 0
    """In a conversation, the number of the turn."""
    part: int = 0
    """0 is the prompt, and the reply's parts count from 1."""
    step: int = 0
    """0 is the part itself, and its sub-agent's calls count from 1."""
    field: Field = Field.HEADING
    line: int = 0
    column: int = 0

    def start_of(self, field: Field) -> Position:
        return Position(self.section, self.part, self.step, field)


class NumberedTurn(Struct, frozen=True):
    """A prompt and all that came in reply. Turn 0 holds what came before the first prompt."""

    number: int
    prompt: Message | None
    reply: Message

    @property
    def at(self) -> float | None:
        return self.prompt.at if self.prompt else None

    @property
    def answer(self) -> str:
        """What the agent said, without its thinking, calls and notices."""
        return "\n\n".join(part.text for part in self.reply.parts if isinstance(part, Speech))

    def texts(self, folder: str | None) -> Iterator[tuple[Position, str]]:
        """Every text in the turn, in reading order."""
        if self.prompt:
            yield Position(self.number, field=Field.TEXT), self.prompt.content
            yield Position(self.number, 0, 1, Field.TEXT), "\n".join(self.prompt.attachments)
        for number, part in enumerate(self.reply.parts, 1):
            if not isinstance(part, ToolCall):
                yield Position(self.number, number, field=Field.TEXT), part.text
                continue
            for step, call in enumerate((part, *part.steps)):
                script = script_of(call)
                fields = (
                    (Field.TEXT, "" if script else call_summary(call, folder)),
                    (Field.COMMAND, script),
                    (Field.DIFF, call.diff),
                    (Field.OUTPUT, call.output),
                    (Field.ANSWER, call.answer),
                )
                for field, text in fields:
                    if text:
                        yield Position(self.number, number, step, field), text
        if ending := ending_summary(self.reply):
            yield Position(self.number, len(self.reply.parts) + 1, field=Field.TEXT), ending


def script_of(call: ToolCall) -> str:
    """A call's command, if it is too long for the call's summary to show it as written."""
    command = call.command or ""
    return command if "\n" in command.strip() or len(command) > _LONGEST_INLINE_COMMAND else ""


def day_of(at: float) -> str:
    return strftime("%a %Y-%m-%d", localtime(at))


class Conversation:
    """Holds an unredacted transcript, and passes each text through `redact` on its way out."""

    def __init__(
        self, session: Session, transcript: Transcript, redact: Callable[[str], str]
    ) -> None:
        self._session = session
        self._transcript, self._redact = transcript, redact
        self._stored = _turns_of(transcript)
        self._turns: dict[int, NumberedTurn] = {}
        self._redacted: dict[str, str] = {}

    @property
    def turn_count(self) -> int:
        return len(self._stored) - 1

    def turn(self, number: int) -> NumberedTurn:
        """A turn without its diffs, and with the output of failed calls only. See `text_at`."""
        if number not in self._turns:
            stored = self._stored[number]
            reply = replace(stored.reply, parts=tuple(map(_without_bulk, stored.reply.parts)))
            self._turns[number] = rewrite_text(replace(stored, reply=reply), self._redact)
        return self._turns[number]

    def text_at(self, position: Position) -> str:
        """The whole output or diff of the call at a position, as its field says."""
        part = self._stored[position.section].reply.parts[position.part - 1]
        assert isinstance(part, ToolCall)
        call = (part, *part.steps)[position.step]
        return self._shown(call.diff if position.field is Field.DIFF else call.output)

    def texts_where(self, number: int, test: Callable[[str], bool]) -> list[tuple[Position, str]]:
        """The texts of a turn that pass a test, as they are shown. The rest are not redacted."""
        folder = self._session.folder
        passed = [at for at, text in self._stored[number].texts(folder) if test(text)]
        if not passed:
            return []
        light = dict(self.turn(number).texts(folder))
        bulky = (Field.DIFF, Field.OUTPUT)
        shown = [
            (at, self.text_at(at) if at.field in bulky else light.get(at, "")) for at in passed
        ]
        return [(at, text) for at, text in shown if test(text)]

    def headline(self, number: int) -> str:
        """The start of a turn's prompt, on one line."""
        prompt = self._stored[number].prompt
        text = (prompt.content or " ".join(prompt.attachments)) if prompt else ""
        return one_line(self._shown(text).lstrip()[:_HEADLINE_LENGTH])

    def prompts_with(self, words: str) -> list[int]:
        """The numbers of the turns whose prompts hold every one of the words, in any case."""
        wanted = words.casefold().split()

        def has_all(text: str) -> bool:
            folded = text.casefold()
            return all(word in folded for word in wanted)

        prompts = ((turn.number, turn.prompt.content) for turn in self._stored if turn.prompt)
        return [n for n, text in prompts if has_all(text) and has_all(self._shown(text))]

    def time_of(self, number: int) -> float | None:
        return self._stored[number].at

    @cached_property
    def new_days(self) -> dict[int, str]:
        """The date of each turn that begins a day. Empty if the session lies within one day."""
        days = [(turn.number, day_of(turn.at)) for turn in self._stored if turn.at]
        changes = {number: day for (_, before), (number, day) in pairwise(days) if day != before}
        return dict(days[:1]) | changes if changes else {}

    @cached_property
    def outcome(self) -> Transcript:
        """The transcript without its messages: the plan, todos, commits and problems."""
        return rewrite_text(replace(self._transcript, messages=()), self._redact)

    @cached_property
    def changed_files(self) -> list[ChangedFile]:
        changes = changes_of(self._session, self._transcript)
        return [ChangedFile(change, self._shown) for change in changes]

    @cached_property
    def commits(self) -> dict[str, str]:
        """The subject of each commit, by its short hash. It is empty if git did not print it."""
        subjects = subjects_of_commits(self._transcript)
        return {each: self._shown(subjects.get(each, "")) for each in self._transcript.commits}

    def _shown(self, text: str) -> str:
        if text not in self._redacted:
            self._redacted[text] = self._redact(text)
        return self._redacted[text]


class ChangedFile:
    """A file that a session changed. Its diffs are redacted only when they are asked for."""

    def __init__(self, change: FileChange, redact: Callable[[str], str]) -> None:
        self._change, self._redact = change, redact
        self.path, self.added, self.removed = redact(change.path), change.added, change.removed

    @cached_property
    def diffs(self) -> list[tuple[int, str]]:
        """The turn and the diff of each edit. The diff is empty if none was recorded."""
        return [(edit.turn, self._redact(edit.diff.text)) for edit in self._change.edits]


def _turns_of(transcript: Transcript) -> list[NumberedTurn]:
    no_reply = Message("assistant")
    turns = [NumberedTurn(0, None, no_reply)]
    for message in transcript.messages:
        if message.role == "user":
            turns.append(NumberedTurn(len(turns), message, no_reply))
        elif turns[-1].reply is no_reply:
            turns[-1] = replace(turns[-1], reply=message)
        else:
            turns[-1] = replace(turns[-1], reply=_joined(turns[-1].reply, message))
    return turns


def _joined(first: Message, second: Message) -> Message:
    ending = ending_summary(first)
    between = (Notice(ending),) if ending else ()
    return replace(second, parts=(*first.parts, *between, *second.parts))


def _without_bulk(part: Part) -> Part:
    return _call_without_bulk(part) if isinstance(part, ToolCall) else part


def _call_without_bulk(call: ToolCall) -> ToolCall:
    output = call.output if call.outcome == "failed" else ""
    return replace(call, output=output, diff="", steps=tuple(map(_call_without_bulk, call.steps)))
