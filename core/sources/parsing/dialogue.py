"""Assembles what a reader finds, in order, into prompts and replies."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from ...model import Ending, Message, ToolCall, Transcript


@dataclass(slots=True)
class _Call:
    call: ToolCall
    steps: list[_Call] = field(default_factory=list)
    is_step: bool = False

    def finished(self) -> ToolCall:
        if not self.steps:
            return self.call
        return replace(self.call, steps=tuple(step.call for step in self.steps))


@dataclass(slots=True)
class _Reply:
    at: float | None = None
    answers: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    calls: list[_Call] = field(default_factory=list)
    ending: Ending = "complete"
    error: str = ""

    def finished(self) -> Message:
        return Message(
            "assistant",
            "\n\n".join(self.answers),
            self.at,
            "\n\n".join(self.thoughts),
            tuple([call.finished() for call in self.calls]),
            self.ending,
            self.error,
        )


class Dialogue:
    """Everything between two prompts becomes one reply, however many model calls it took."""

    def __init__(self) -> None:
        self._entries: list[Message | _Reply] = []
        self._calls: dict[str, _Call] = {}
        self._siblings: dict[str, list[_Call]] = {}

    def prompt(self, text: str, at: float | None = None) -> None:
        self._entries.append(Message("user", text, at))

    def answer(self, text: str, at: float | None = None) -> None:
        if text and not text.isspace():
            reply = self._reply()
            reply.answers.append(text)
            reply.at = at or reply.at
            reply.ending, reply.error = "complete", ""  # It recovered from any earlier error.

    def think(self, text: str) -> None:
        if text and not text.isspace():
            self._reply().thoughts.append(text)

    def end(self, ending: Ending, error: str = "") -> None:
        """Record that the current reply did not end normally."""
        reply = self._reply()
        reply.ending, reply.error = ending, error

    def start_call(self, call_id: str, call: ToolCall, parent_id: str = "") -> None:
        """Add a call. A sub-agent's goes among the steps of the call that started the agent."""
        parent = self._calls.get(parent_id) if parent_id else None
        added = self._calls[call_id] = _Call(call, is_step=parent is not None)
        if parent is None:
            siblings = self._reply().calls
        else:  # Agents started by sub-agents are flattened, which bounds the depth.
            siblings = self._siblings[parent_id] if parent.is_step else parent.steps
        siblings.append(added)
        self._siblings[call_id] = siblings

    def call(self, call_id: str) -> ToolCall | None:
        """The latest call with this id."""
        found = self._calls.get(call_id)
        return found.call if found else None

    def update_call(self, call_id: str, **changes: Any) -> None:
        if found := self._calls.get(call_id):
            found.call = replace(found.call, **changes)

    def add_subagent(self, call_id: str, transcript: Transcript) -> None:
        """Give a call the steps and the answer of an agent that has a log of its own."""
        replies = [message for message in transcript.messages if message.role == "assistant"]
        steps = tuple(call for reply in replies for call in reply.tool_calls)
        self.update_call(call_id, steps=steps, output=replies[-1].content if replies else "")

    def undo_turns(self, count: int) -> None:
        while count > 0 and self._entries:
            count -= isinstance(self._entries.pop(), Message)

    def transcript(self, **facts: Any) -> Transcript:
        """Dated by its messages."""
        messages = self.messages()
        times = [message.at for message in messages if message.at]
        first, last = min(times, default=None), max(times, default=None)
        return Transcript(messages, created_at=first, updated_at=last, **facts)

    def messages(self) -> tuple[Message, ...]:
        return tuple(e if isinstance(e, Message) else e.finished() for e in self._entries)

    def _reply(self) -> _Reply:
        if self._entries and isinstance(last := self._entries[-1], _Reply):
            return last
        reply = _Reply()
        self._entries.append(reply)
        return reply
