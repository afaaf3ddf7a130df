"""Assembles what a reader finds, in order, into prompts and replies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import (
    Ending,
    Message,
    Notice,
    Part,
    Question,
    Speech,
    Thinking,
    ToolCall,
    Transcript,
    Usage,
)
from .git_refs import commits_made, may_make_refs, pull_requests_opened

Figure = TypeVar("Figure", int, float)


@dataclass(slots=True)
class _OpenCall:
    """A call that later records may still change."""

    call: ToolCall
    steps: list[_OpenCall] = field(default_factory=list)
    """Its sub-agent's calls. A step shares its parent's list, so that steps never nest."""

    def finished(self) -> ToolCall:
        if not self.steps:
            return self.alone() if self.call.diff else self.call
        return replace(self.alone(), steps=tuple(step.alone() for step in self.steps))

    def alone(self) -> ToolCall:
        """The call without open steps. An edit that failed or was refused changed nothing."""
        if self.call.diff and self.call.outcome in ("failed", "skipped"):
            return replace(self.call, diff="")
        return self.call


@dataclass(slots=True)
class _OpenReply:
    at: float | None = None
    parts: list[Part | _OpenCall] = field(default_factory=list)
    ending: Ending = "complete"
    error: str = ""

    def finished(self) -> Message:
        parts = [each.finished() if isinstance(each, _OpenCall) else each for each in self.parts]
        return Message("assistant", tuple(parts), self.at, self.ending, self.error)


class Dialogue:
    """Everything between two prompts becomes one reply, however many model calls it took."""

    def __init__(self, detail: Detail) -> None:
        self.detail = detail
        self._messages: list[Message | _OpenReply] = []
        self._calls: dict[str, _OpenCall] = {}
        self._questions: dict[str, tuple[_OpenReply, int]] = {}
        self._prompts_seen = 0
        self._usage: dict[tuple[int, str | None], Usage] = {}
        self._unread: Counter[str] = Counter()
        self._commits: list[str] = []
        self._pull_requests: list[str] = []

    def prompt(self, text: str, at: float | None = None, attachments: Sequence[str] = ()) -> None:
        self._prompts_seen += 1
        self._messages.append(Message("user", (Speech(text),), at, attachments=tuple(attachments)))

    def answer(self, text: str, at: float | None = None) -> None:
        if text and not text.isspace():
            reply = self._reply()
            reply.parts.append(Speech(text))
            reply.at = at or reply.at
            reply.ending, reply.error = "complete", ""  # It recovered from any earlier error.

    def think(self, text: str) -> None:
        if text and not text.isspace():
            self._reply().parts.append(Thinking(text))

    def notice(self, text: str) -> None:
        if text and not text.isspace():
            self._reply().parts.append(Notice(text))

    def ask(self, question_id: str, asked: str, reply: str = "") -> None:
        """Add a question to the user. Their reply may follow, through `reply_to`."""
        current = self._reply()
        self._questions[question_id] = (current, len(current.parts))
        current.parts.append(Question(asked, reply))

    def question(self, question_id: str) -> Question | None:
        """The latest question with this id."""
        if question_id not in self._questions:
            return None
        reply, place = self._questions[question_id]
        question = reply.parts[place]
        assert isinstance(question, Question)
        return question

    def reply_to(self, question_id: str, text: str) -> None:
        if question := self.question(question_id):
            reply, place = self._questions[question_id]
            reply.parts[place] = Question(question.asked, text)

    def end(self, ending: Ending, error: str = "") -> None:
        """Record that the current reply did not end normally."""
        reply = self._reply()
        reply.ending, reply.error = ending, error

    def start_call(self, call_id: str, call: ToolCall, parent_id: str = "") -> None:
        """Add a call. A sub-agent's goes among the steps of the call that started the agent."""
        parent = self._calls.get(parent_id) if parent_id else None
        if parent is None:
            added = _OpenCall(call)
            self._reply().parts.append(added)
        else:
            added = _OpenCall(call, parent.steps)
            parent.steps.append(added)
        self._calls[call_id] = added

    def call(self, call_id: str) -> ToolCall | None:
        """The latest call with this id."""
        found = self._calls.get(call_id)
        return found.call if found else None

    def update_call(self, call_id: str, **changes: Any) -> None:
        if found := self._calls.get(call_id):
            found.call = replace(found.call, **changes)

    def finish_call(
        self, call_id: str, output: str, exit_code: int | None = None, failed: bool = False
    ) -> None:
        """End a call, with its whole output. Agents report a failing command as a success."""
        if found := self._calls.get(call_id):
            outcome = "failed" if failed or exit_code else "ok"
            call = replace(found.call, outcome=outcome, exit_code=exit_code, output=output)
            found.call = replace(call, output=self.detail.output_to_keep(call))
            if may_make_refs(call):
                self._commits += commits_made(call)
                self._pull_requests += pull_requests_opened(call)

    def report_progress(self, call_id: str, output: str) -> None:
        """Give a call that is still running all that it has printed so far."""
        if found := self._calls.get(call_id):
            call = replace(found.call, output=output)
            found.call = replace(call, output=self.detail.output_to_keep(call))

    def add_diff(self, call_id: str, make_diff: Callable[[], str]) -> None:
        """Give a call its diff, which is made only if the caller needs diffs."""
        if self.detail.diffs:
            self.update_call(call_id, diff=make_diff())

    def add_subagent(self, call_id: str, transcript: Transcript) -> None:
        """Give a call the steps and the answer of an agent that has a log of its own."""
        replies = [message for message in transcript.messages if message.role == "assistant"]
        steps = tuple(call for reply in replies for call in reply.tool_calls)
        self.update_call(call_id, steps=steps, answer=replies[-1].content if replies else "")
        self._commits += transcript.commits
        self._pull_requests += transcript.pull_requests

    def spend(self, usage: Usage) -> None:
        """Add what a model call cost to the current turn. Undoing a turn does not refund it."""
        key = (self._prompts_seen, usage.model)
        if earlier := self._usage.get(key):
            usage = Usage(
                _sum_of_known(earlier.input_tokens, usage.input_tokens),
                _sum_of_known(earlier.output_tokens, usage.output_tokens),
                _sum_of_known(earlier.credits, usage.credits),
                usage.model,
                usage.at,
                earlier.is_total or usage.is_total,
            )
        if (usage.input_tokens, usage.output_tokens, usage.credits) != (None, None, None):
            self._usage[key] = usage

    def forget_usage(self) -> None:
        """Drop all usage so far, which turned out to be inherited from a fork's parent."""
        self._usage.clear()

    def skip_unknown(self, record_type: str) -> None:
        """Count a record of a type that the reader neither reads nor knowingly ignores."""
        self._unread[record_type] += 1

    def undo_turns(self, count: int) -> None:
        while count > 0 and self._messages:
            if isinstance(self._messages.pop(), Message):
                count -= 1

    def transcript(self, **facts: Any) -> Transcript:
        """The whole conversation. Unless the facts have dates, its messages date it."""
        messages = self.messages()
        times = [message.at for message in messages if message.at]
        found: dict[str, Any] = {
            "created_at": min(times, default=None),
            "updated_at": max(times, default=None),
            "commits": tuple(dict.fromkeys(self._commits)),
            "pull_requests": tuple(dict.fromkeys(self._pull_requests)),
            "usage": tuple(self._usage.values()),
            "unread_records": tuple(self._unread.items()),
        }
        return Transcript(messages, **(found | facts))

    def messages(self) -> tuple[Message, ...]:
        return tuple(m if isinstance(m, Message) else m.finished() for m in self._messages)

    def _reply(self) -> _OpenReply:
        if self._messages and isinstance(last := self._messages[-1], _OpenReply):
            return last
        reply = _OpenReply()
        self._messages.append(reply)
        return reply


def _sum_of_known(first: Figure | None, second: Figure | None) -> Figure | None:
    if first is None or second is None:
        return second if first is None else first
    return first + second
