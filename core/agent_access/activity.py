"""What earlier sessions did: to a file, and at the command line."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ..errors import HangarError
from ..index.passages import is_hangars, turns_of
from ..model.session import Session
from ..model.transcript import ToolCall
from ..system.paths import comparable, located
from ..text.cleaning import last_segment, one_line, shorten
from ..text.highlight import Highlighter
from ..text.snippets import excerpt
from ..text.words import words
from .access import AgentAccess

_SESSIONS_READ = 12
_ERROR_SHARE = 0.6
_CALLS_AFTER_A_FAILURE = 8


class Touch(Struct, frozen=True):
    session: Session
    path: str
    edited: bool
    asked: str
    said: str


class Run(Struct, frozen=True):
    session: Session
    call: ToolCall


class Recovery(Struct, frozen=True):
    session: Session
    failure: ToolCall
    then: list[ToolCall]
    """The edits and successful commands that followed. Empty if nothing did."""


def file_history(access: AgentAccess, path: str) -> list[Touch]:
    """The last word of each recent session on a file."""
    wanted = comparable(access.expand(path.strip()).removeprefix("./"))
    if not wanted.strip("/."):
        raise HangarError("Give a file's path, or the end of it, such as src/auth.py.")
    ending = wanted if wanted.startswith("/") else f"/{wanted}"
    sessions = sorted(access.touching(ending), key=access.is_nearby, reverse=True)
    touches = filter(None, (_last_touch(access, each, ending) for each in sessions[:50]))
    return list(islice(touches, _SESSIONS_READ))


def _last_touch(access: AgentAccess, session: Session, ending: str) -> Touch | None:
    marks = Highlighter(frozenset(words(last_segment(ending))[:1]))
    touches = [
        Touch(session, full, call.did_edit, prompt, reply.content)
        for prompt, reply in turns_of(access.read(session))
        for call in reply.all_tool_calls()
        for path in call.files
        if (full := located(path, session.folder)).lower().endswith(ending.lower())
    ]
    if not touches:
        return None
    last = max(reversed(touches), key=lambda touch: touch.edited)
    asked, said = shorten(one_line(last.asked), 160), excerpt(last.said, marks, 300, lead=120)
    return Touch(session, last.path, last.edited, asked, said)


def commands_like(access: AgentAccess, query: str) -> list[Run]:
    """Each distinct command that has every word, with how it last ended."""
    wanted = set(words(query))
    runs: dict[tuple[str | None, str], Run] = {}
    for session in access.with_words("commands", query, 1)[:_SESSIONS_READ]:
        for call in reversed(_calls(access, session)):
            if call.command and wanted.issubset(words(call.command)):
                runs.setdefault((call.command, call.outcome), Run(session, call))
    return sorted(runs.values(), key=lambda run: run.call.outcome != "ok")


def recoveries(access: AgentAccess, error: str) -> list[Recovery]:
    """Times that a command failed with this text, those that were put right first."""
    wanted, found = set(words(error)), []
    for session in access.with_words("failures", error, _ERROR_SHARE)[:_SESSIONS_READ]:
        calls = _calls(access, session)
        for position, call in reversed(list(enumerate(calls))):
            shared = wanted.intersection(words(call.output))
            if call.outcome == "failed" and len(shared) >= max(
                1, round(_ERROR_SHARE * len(wanted))
            ):
                found.append(
                    Recovery(session, call, list(_what_worked(call, calls[position + 1 :])))
                )
                break
    return sorted(found, key=lambda recovery: not recovery.then)


def _what_worked(failure: ToolCall, later: list[ToolCall]) -> Iterator[ToolCall]:
    actions = (call for call in later if call.outcome == "ok" and (call.command or call.edits))
    for call in islice(actions, _CALLS_AFTER_A_FAILURE):
        yield call
        if call.command == failure.command:
            return


def _calls(access: AgentAccess, session: Session) -> list[ToolCall]:
    """Those that really ran."""
    calls = (call for message in access.read(session).messages for call in message.all_tool_calls())
    return [call for call in calls if call.outcome in ("ok", "failed") and not is_hangars(call)]
