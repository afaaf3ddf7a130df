"""Splits a session into what each of its turns did and cost."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..model.detail import Detail
from ..model.session import Session
from ..model.transcript import Message, Speech, Transcript, Usage, total_usage
from ..sources.parsing.git_refs import commit_subjects, may_make_refs, pull_requests_opened
from ..views.changes import from_folder
from ..views.turns import with_turns

REFS = Detail(lambda call: call.output if may_make_refs(call) else "", diffs=False)
"""Only the output that can name a commit or a pull request."""


@dataclass(eq=False)
class TurnWork:
    at: float
    """When its prompt was sent. That decides its day, however long the reply took."""
    is_dated: bool
    """False if the time is only that of the turn before, or of the session's start."""
    prompt: str
    answer: str = ""
    commits: dict[str, str] = field(default_factory=dict)
    """The subject of each commit, by its short hash."""
    pull_requests: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    paid_with: TurnWork | None = None
    """The later turn whose usage is a total that covers this one too."""


@dataclass
class Work:
    """The sum of some turns."""

    turns: list[TurnWork] = field(default_factory=list)

    @property
    def commits(self) -> dict[str, str]:
        return {commit: subject for turn in self.turns for commit, subject in turn.commits.items()}

    @property
    def pull_requests(self) -> list[str]:
        return list(dict.fromkeys(each for turn in self.turns for each in turn.pull_requests))

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(each for turn in self.turns for each in turn.files))

    @property
    def usage(self) -> Usage | None:
        return total_usage(each for turn in self.turns for each in turn.usage)

    def usage_by_model(self) -> dict[str | None, Usage]:
        """The costliest first."""
        grouped: dict[str | None, list[Usage]] = {}
        for turn in self.turns:
            for each in turn.usage:
                grouped.setdefault(each.model, []).append(each)
        totals = [(model, total_usage(usages) or Usage()) for model, usages in grouped.items()]
        totals.sort(key=lambda pair: (-(pair[1].credits or 0), -(pair[1].input_tokens or 0)))
        return dict(totals)

    def turns_without(self, figure: str) -> int:
        """How many turns have no record of one of the figures of a `Usage`."""
        return sum(
            all(getattr(each, figure) is None for each in (turn.paid_with or turn).usage)
            for turn in self.turns
        )


def sum_of(works: Iterable[Work]) -> Work:
    return Work([turn for work in works for turn in work.turns])


def work_by_turn(session: Session, transcript: Transcript) -> list[TurnWork]:
    grouped: dict[int, list[Message]] = {}
    for number, message in with_turns(transcript):
        grouped.setdefault(number, []).append(message)
    turns: list[TurnWork] = []
    for messages in grouped.values() if transcript.prompts else ():
        turns.append(_work_of(messages, turns[-1].at if turns else session.created_at, session))
    return turns


def share_out(usages: Sequence[Usage], turns: Sequence[TurnWork]) -> None:
    """Give each usage to the turn that was under way when it was recorded."""
    ordered = sorted(turns, key=lambda turn: turn.at)
    starts = [turn.at for turn in ordered]
    for usage in usages if ordered else ():
        place = bisect_right(starts, usage.at) if usage.at else len(ordered)
        ordered[max(place - 1, 0)].usage.append(usage)
    payer = None
    for turn in reversed(ordered):
        if turn.usage:
            payer = turn if any(each.is_total or not each.at for each in turn.usage) else None
        else:
            turn.paid_with = payer


def _work_of(messages: Sequence[Message], fallback_time: float, session: Session) -> TurnWork:
    at = next((message.at for message in messages if message.at), None)
    prompt = next(message.content for message in messages if message.role == "user")
    turn = TurnWork(at or fallback_time, at is not None, prompt)
    for reply in (message for message in messages if message.role == "assistant"):
        said = [part.text for part in reply.parts if isinstance(part, Speech)]
        turn.answer = said[-1] if said else turn.answer
        for call in reply.all_tool_calls():
            if call.did_edit:
                turn.files += [from_folder(path, session.folder) for path in call.files]
            if call.output:
                turn.commits |= commit_subjects(call)
                turn.pull_requests += pull_requests_opened(call)
    return turn
