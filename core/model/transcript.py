"""A session's conversation, and everything that its agent did."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar

from msgspec import Struct, structs

from ..errors import Problem

Outcome = Literal["ok", "failed", "skipped", "unfinished"]
Ending = Literal["complete", "cancelled", "failed", "pending"]
TodoStatus = Literal["pending", "in_progress", "done", "blocked"]
AnyStruct = TypeVar("AnyStruct", bound=Struct)


class Speech(Struct, frozen=True, tag="text", gc=False):
    """What the user typed, or what the agent said."""

    text: str


class Thinking(Struct, frozen=True, tag="thinking", gc=False):
    text: str


class Notice(Struct, frozen=True, tag="notice", gc=False):
    """A remark of the program's own in the conversation, such as a warning."""

    text: str


class Question(Struct, frozen=True, omit_defaults=True, tag="question", gc=False):
    """Something that the agent put to the user in mid-turn: a question, a plan or a permission."""

    asked: str
    reply: str = ""
    """What the user chose or typed. Empty if they did not answer."""

    @property
    def text(self) -> str:
        return f"{self.asked}\n\n> You: {self.reply}" if self.reply else self.asked


class ToolCall(Struct, frozen=True, omit_defaults=True, tag="call", gc=False):
    name: str
    doing: str
    """What the agent announced: "Running pytest"."""
    done: str
    """The same in the past tense, whatever the outcome: "Ran pytest"."""
    outcome: Outcome = "unfinished"
    command: str | None = None
    exit_code: int | None = None
    files: tuple[str, ...] = ()
    edits: bool = False
    """Whether `files` were changed, rather than read."""
    output: str = ""
    """What it printed or returned, as far as the caller's `Detail` keeps it."""
    diff: str = ""
    """What it changed, as a unified diff, if the caller's `Detail` asks for diffs."""
    answer: str = ""
    """The last word of the sub-agent that this call started. It counts as conversation."""
    steps: tuple[ToolCall, ...] = ()
    """The calls of that sub-agent."""

    @property
    def did_edit(self) -> bool:
        return self.edits and self.outcome == "ok"


Part = Speech | Thinking | Notice | Question | ToolCall


class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    """One prompt, or everything that the agent said and did in reply to one."""

    role: Literal["user", "assistant"]
    parts: tuple[Part, ...] = ()
    """In the order in which they happened."""
    at: float | None = None
    ending: Ending = "complete"
    error: str = ""
    attachments: tuple[str, ...] = ()
    """The paths or names of what the user attached to a prompt."""

    @property
    def content(self) -> str:
        """All that was said, with questions and their replies, but no thinking or calls."""
        said = [part.text for part in self.parts if not isinstance(part, ToolCall | Thinking)]
        return "\n\n".join(said)

    @property
    def thinking(self) -> str:
        return "\n\n".join([part.text for part in self.parts if isinstance(part, Thinking)])

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [part for part in self.parts if isinstance(part, ToolCall)]

    def all_tool_calls(self) -> list[ToolCall]:
        """Its own calls, each followed by those of the sub-agent that it started."""
        return [each for call in self.tool_calls for each in (call, *call.steps)]


class Checkpoint(Struct, frozen=True, omit_defaults=True):
    """The summary that an agent writes when it compacts a conversation."""

    title: str = ""
    summary: str = ""
    next_steps: str = ""


class Todo(Struct, frozen=True):
    title: str
    status: TodoStatus


class Usage(Struct, frozen=True, omit_defaults=True, gc=False):
    """What some model calls cost. None is a figure that was not recorded, which is not zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    credits: float | None = None
    model: str | None = None
    at: float | None = None
    is_total: bool = False
    """Whether it also covers the turns before its own that have no usage."""


def total_usage(usages: Iterable[Usage | None]) -> Usage | None:
    """The sum of each figure that any of them records. None if they record nothing."""
    known = [usage for usage in usages if usage]
    read = [usage.input_tokens for usage in known if usage.input_tokens is not None]
    written = [usage.output_tokens for usage in known if usage.output_tokens is not None]
    credits = [usage.credits for usage in known if usage.credits is not None]
    if not (read or written or credits):
        return None
    return Usage(
        sum(read) if read else None,
        sum(written) if written else None,
        round(sum(credits), 9) if credits else None,
    )


class Transcript(Struct, frozen=True, omit_defaults=True):
    """One copy of a session, as a reader parsed it. Kept copies store this record."""

    messages: tuple[Message, ...] = ()
    title: str | None = None
    folder: str | None = None
    """Where it began."""
    later_folders: tuple[str, ...] = ()
    """Where it moved to since, in order."""
    repository: str | None = None
    branch: str | None = None
    model: str | None = None
    created_at: float | None = None
    updated_at: float | None = None
    checkpoints: tuple[Checkpoint, ...] = ()
    plan: str = ""
    todos: tuple[Todo, ...] = ()
    commits: tuple[str, ...] = ()
    """Short hashes."""
    pull_requests: tuple[str, ...] = ()
    """Bare numbers."""
    usage: tuple[Usage, ...] = ()
    """Its own, and not what a fork inherited. There is at most one for each turn and model."""
    link: str | None = None
    """A URL that opens the session in its editor."""
    window: str | None = None
    """The editor window to look in, when there is no link."""
    origin: str | None = None
    """The id of the session in which its first turn was said: its own, or a fork's parent."""
    rewound_at: float | None = None
    """When the user last undid turns, if the log says so and those turns are gone from it."""
    is_subagent: bool = False
    """Then it is shown inside its parent, and not listed."""
    problems: tuple[Problem, ...] = ()
    unread_records: tuple[tuple[str, int], ...] = ()
    """The types of record that the reader neither reads nor knowingly ignores, with counts."""
    marks: tuple[str, ...] = ()
    """Which of "pinned" and "archived" it is in its own program."""

    @property
    def prompts(self) -> list[str]:
        return [message.content for message in self.messages if message.role == "user"]


def rewrite_text(record: AnyStruct, rewrite: Callable[[str], str]) -> AnyStruct:
    """A copy of the record with every string in it, however deep, passed through `rewrite`."""

    def visit(value: Any) -> Any:
        if isinstance(value, str):
            return rewrite(value) if value else value
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if isinstance(value, Struct):
            return type(value)(*map(visit, structs.astuple(value)))
        return value

    rewritten: AnyStruct = visit(record)
    return rewritten


def with_calls_changed(
    transcript: Transcript, change: Callable[[ToolCall], ToolCall]
) -> Transcript:
    """A copy of the transcript with each reply's own calls passed through `change`."""
    messages = (
        structs.replace(
            m, parts=tuple(change(p) if isinstance(p, ToolCall) else p for p in m.parts)
        )
        for m in transcript.messages
    )
    return structs.replace(transcript, messages=tuple(messages))
