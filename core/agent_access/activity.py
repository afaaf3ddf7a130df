"""What earlier sessions did: to a file, and at the command line."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ..errors import HangarError
from ..model.detail import BRIEF, Detail
from ..model.passage import PassageKind
from ..model.session import Session
from ..model.transcript import ToolCall
from ..model.turns import turns_of
from ..system.paths import comparable, located
from ..text.cleaning import last_segment, one_line, shorten
from ..text.highlight import Highlighter
from ..text.quoting import is_hangars
from ..text.snippets import excerpt
from ..text.words import words
from ..views.changes import DIFFS, file_diffs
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
    diff: str = ""
    """The hunks of that turn's edits to the file."""
    other_edits: int = 0
    """How many edits the session made to the file in its earlier turns."""


class Run(Struct, frozen=True):
    session: Session
    call: ToolCall


class Recovery(Struct, frozen=True):
    session: Session
    failure: ToolCall
    then: list[ToolCall]
    """The edits and successful commands that followed. Empty if nothing did."""
    is_unresolved: bool
    """Whether the command was run again, and each time failed or had not ended."""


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
    """The last turn that changed the file or, failing that, the last that looked at it."""
    touches = [
        (call, whole, turn.prompt, turn.reply)
        for turn in turns_of(access.read(session, DIFFS).messages)
        for call in turn.reply.all_tool_calls()
        for path in call.files
        if (whole := located(path, session.folder)).lower().endswith(ending.lower())
    ]
    if not touches:
        return None
    last, path, prompt, reply = max(reversed(touches), key=lambda touch: touch[0].did_edit)
    edits = [(call, its) for call, whole, _, its in touches if call.did_edit and whole == path]
    latest = [call for call, its_reply in edits if its_reply is reply]
    diff = "".join(hunks for call in latest for hunks in _hunks(call, path, session.folder))
    marks = Highlighter(frozenset(words(last_segment(ending))[:1]))
    asked, said = shorten(one_line(prompt), 160), excerpt(reply.content, marks, 300, lead=120)
    return Touch(session, path, last.did_edit, asked, said, diff, len(edits) - len(latest))


def _hunks(call: ToolCall, path: str, folder: str | None) -> Iterator[str]:
    """A call's diff of one file, without the two lines that name the file."""
    for diff in file_diffs(call, folder):
        if diff.text and path in (located(diff.old_path, folder), located(diff.new_path, folder)):
            yield diff.text.split("\n", 2)[2]


def commands_like(access: AgentAccess, query: str) -> list[Run]:
    """Each distinct command that has every word, with how it last ended and what it printed."""
    wanted = set(words(query))

    def is_wanted(call: ToolCall) -> bool:
        return bool(call.command and wanted.issubset(words(call.command)))

    detail = Detail(lambda call: call.output if is_wanted(call) else "", diffs=False)
    runs: dict[tuple[str | None, str], Run] = {}
    for session in access.with_words(PassageKind.COMMANDS, query, 1)[:_SESSIONS_READ]:
        for call in filter(is_wanted, reversed(_calls(access, session, detail))):
            # With no end and no output, nothing shows that a command was even allowed to start.
            if call.outcome != "unfinished" or call.output:
                runs.setdefault((call.command, call.outcome), Run(session, call))
    return sorted(runs.values(), key=lambda run: run.call.outcome != "ok")


def recoveries(access: AgentAccess, error: str) -> list[Recovery]:
    """Times that a command failed with this text, those that were put right first."""
    wanted, found = set(words(error)), []
    least = max(1, round(_ERROR_SHARE * len(wanted)))
    for session in access.with_words(PassageKind.FAILURE, error, _ERROR_SHARE)[:_SESSIONS_READ]:
        calls = _calls(access, session, BRIEF)
        for position, call in reversed(list(enumerate(calls))):
            if call.outcome == "failed" and len(wanted.intersection(words(call.output))) >= least:
                found.append(_recovery(session, call, calls[position + 1 :]))
                break
    return sorted(found, key=lambda recovery: (not recovery.then, recovery.is_unresolved))


def _recovery(session: Session, failure: ToolCall, later: list[ToolCall]) -> Recovery:
    retries = [call.outcome for call in later if call.command and call.command == failure.command]
    is_unresolved = bool(retries) and "ok" not in retries
    return Recovery(session, failure, list(_what_worked(failure, later)), is_unresolved)


def _what_worked(failure: ToolCall, later: list[ToolCall]) -> Iterator[ToolCall]:
    actions = (call for call in later if call.outcome == "ok" and (call.command or call.edits))
    for call in islice(actions, _CALLS_AFTER_A_FAILURE):
        yield call
        if call.command == failure.command:
            return


def _calls(access: AgentAccess, session: Session, detail: Detail) -> list[ToolCall]:
    """A session's calls, without those that were refused and those to Hangar itself."""
    messages = access.read(session, detail).messages
    calls = (call for message in messages for call in message.all_tool_calls())
    return [call for call in calls if call.outcome != "skipped" and not is_hangars(call)]
