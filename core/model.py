"""The records that every source produces and every front end shows.

Times are seconds since the epoch.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from msgspec import Struct, structs

from .errors import Problem

State = Literal["ok", "kept", "missing", "unreachable", "excluded"]
"""An excluded session, or a sub-agent's, is known to the catalog by its id alone."""
Outcome = Literal["ok", "failed", "skipped", "unfinished"]
Ending = Literal["complete", "cancelled", "failed", "pending"]
AnyStruct = TypeVar("AnyStruct", bound=Struct)

SHORT_ID_LENGTH = 7


class ToolCall(Struct, frozen=True, omit_defaults=True, gc=False):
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
    """The end of a failure's output, or a sub-agent's answer. Other output is not kept."""
    steps: tuple[ToolCall, ...] = ()
    """The calls of the sub-agent that this call started."""

    @property
    def did_edit(self) -> bool:
        return self.edits and self.outcome == "ok"


class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    """One prompt, or everything that the agent said and did in reply to one."""

    role: Literal["user", "assistant"]
    content: str
    at: float | None = None
    thinking: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    ending: Ending = "complete"
    error: str = ""

    def all_tool_calls(self) -> list[ToolCall]:
        return [each for call in self.tool_calls for each in (call, *call.steps)]


class Checkpoint(Struct, frozen=True, omit_defaults=True):
    """The summary that an agent writes when it compacts a conversation."""

    title: str = ""
    summary: str = ""
    next_steps: str = ""


class Transcript(Struct, frozen=True, omit_defaults=True):
    """One copy of a session, read in full."""

    messages: tuple[Message, ...] = ()
    title: str | None = None
    folder: str | None = None
    repository: str | None = None
    branch: str | None = None
    model: str | None = None
    created_at: float | None = None
    updated_at: float | None = None
    checkpoints: tuple[Checkpoint, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0
    link: str | None = None
    """A URL that opens the session in its editor."""
    window: str | None = None
    """The editor window to look in, when there is no link."""
    origin: str | None = None
    """The id of the session in which its first turn was said: its own, or a fork's parent."""
    is_subagent: bool = False
    """Then it is shown inside its parent, and not listed."""
    problems: tuple[Problem, ...] = ()

    @property
    def prompts(self) -> list[str]:
        return [message.content for message in self.messages if message.role == "user"]


class Session(Struct, frozen=True, array_like=True, gc=False):
    """What the list knows about a session. Its text is already sanitised and redacted."""

    id: str
    short_id: str
    source: str
    root: str
    created_at: float
    updated_at: float
    key: int = 0
    """Its number in the catalog, or 0 if only a workspace remembers it."""
    version: int = 0
    """Changes with its agent's files. 0 when there are none."""
    name: str | None = None
    state: State = "ok"
    has_log: bool = False
    has_text: bool = False
    """False once nothing is left to read, not even a leftover."""
    live: bool = False
    folder: str | None = None
    repository: str | None = None
    branch: str | None = None
    model: str | None = None
    turns: int = 0
    first_prompt: str = ""
    checkpoint: str = ""
    next_steps: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    link: str | None = None
    window: str | None = None
    problems: tuple[Problem, ...] = ()
    workspaces: tuple[str, ...] = ()
    first_turn_hash: int = 0
    """A hash of its first turn and that turn's time, which most forks share."""
    origin: str | None = None
    note: str = ""
    is_retitled: bool = False
    """Whether `name` is the one that the user gave it in Hangar."""

    @property
    def title(self) -> str:
        return self.name or f"(unnamed {self.short_id})"

    def out_of_reach(self) -> Session:
        """The session while its source cannot be read."""
        if self.state in ("kept", "excluded"):
            return self
        return structs.replace(self, state="unreachable", live=False)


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
