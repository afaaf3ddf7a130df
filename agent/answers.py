"""The text that agents are given: short Markdown, with history marked as a quotation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..core.agent_access.access import AgentAccess
from ..core.agent_access.activity import Recovery, Run, Touch
from ..core.agent_access.pages import SessionPage
from ..core.model.session import TOPIC_MARK, Session
from ..core.model.transcript import ToolCall
from ..core.resume.resumer import Resumer
from ..core.text.cleaning import counted, first_bytes, last_segment, shorten
from ..core.text.diffs import lines_of
from ..core.text.markdown import code_block, code_span, inline
from ..core.text.quoting import quoted
from ..core.text.times import local_time
from ..core.workspaces.snapshot import Workspace

if TYPE_CHECKING:
    from ..core.search.recall import RecallHit

ANSWER_BYTES = 4000
_TABLE_ROWS = 50
_TITLE_LENGTH = 100
_COMMAND_LENGTH = 300
_LINE_LENGTH = 200
_EXCERPTS = 3
"""How many of an answer's entries share its room for diffs or output equally."""


def workspaces(access: AgentAccess) -> str:
    if not access.workspaces:
        return "There are no workspaces yet. Create one with workspaces_create."

    def row(workspace: Workspace) -> list[str]:
        name = inline(workspace.name) + (" (private)" if workspace.private else "")
        name += " (archived)" if workspace.archived else ""
        if access.is_closed(workspace):
            return [name, "–", "–"]
        members = access.members(workspace)
        return [name, str(len(members)), local_time(members[0].updated_at) if members else "–"]

    return _table(["Name", "Sessions", "Last activity"], map(row, access.workspaces))


def workspace(name: str, members: Sequence[Session]) -> str:
    if not members:
        return f"**{inline(name)}** has no sessions."

    def row(session: Session) -> list[str]:
        is_missing = session.state == "missing"
        title = f"~~{_title(session)}~~ (missing)" if is_missing else _title(session)
        checkpoint = "" if is_missing else inline(shorten(session.checkpoint, _TITLE_LENGTH))
        folder = inline(session.folder or "")
        return [session.short_id, title, local_time(session.updated_at), checkpoint, folder]

    header = ["ID", "Title", "Last active", "Latest checkpoint", "Folder"]
    shown = f", the newest {_TABLE_ROWS} shown" if len(members) > _TABLE_ROWS else ""
    table = _table(header, map(row, members[:_TABLE_ROWS]))
    return f"**{inline(name)}**: {counted(len(members), 'session')}{shown}\n\n{table}"


def ways_to_resume(resumer: Resumer, session: Session) -> str:
    paste = resumer.clipboard_text(session)
    lines = [f"**{_title(session)}**"]
    if paste.label != "command":
        lines.append(f"{code_span(paste.text)} {paste.advice}")
    if paste.label != "id":  # Otherwise there is nothing to run, and the advice says so.
        command = resumer.command(session)
        lines += [f"From a shell:\n\n    {command.line}", *map(inline, command.warnings)]
    return "\n\n".join(lines)


def pruned(sessions: Sequence[Session], left_private: bool) -> str:
    lines = [
        f"Removed {counted(len(sessions), 'missing session')}." if sessions else "Nothing to prune."
    ]
    lines += [f"- {each.short_id} {_title(each)}" for each in sessions[:_TABLE_ROWS]]
    if left_private:
        lines.append("\nThose in private workspaces were left. The user can run: hangar prune")
    return "\n".join(lines)


def recall_hits(found: Sequence[RecallHit]) -> str:
    if not found:
        return "Nothing in the history matches. Try other words: a name, an error, a file."
    share = (ANSWER_BYTES - 400) // len(found)

    def entry(each: RecallHit) -> str:
        heading = _heading(each.session)
        room = max(100, share - len(heading.encode()) - 12)
        lengths = (
            [room * 3 // 5, room * 2 // 5] if len(each.exchanges) > 1 and room > 500 else [room]
        )
        passages = (
            first_bytes(each.passage(length, n), length + 20) for n, length in enumerate(lengths)
        )
        return "\n".join([heading, *(f"> {passage}" for passage in passages)])

    return f"{quoted(_fitting(map(entry, found)))}\nread_session gives more of any of these."


def page(session: Session, part: SessionPage, full: bool = False) -> str:
    lines = [quoted(f"{_heading(session)}\n\n{part.text}")]
    if not part.found:
        lines.append("The query's words are not in the rest of this session.")
    if part.end < part.total:
        following = f"full=true, offset={part.end}" if full else f"offset={part.end}"
        lines.append(f"Characters {part.start} to {part.end} of {part.total}. Next: {following}")
    else:
        lines.append(f"Characters {part.start} to {part.end}: the end of the session.")
    return "\n".join(lines)


def touches(found: Sequence[Touch]) -> str:
    if not found:
        return "No earlier session read or changed that file."
    room = _room_for_each(sum(1 for each in found if each.diff))

    def entry(each: Touch) -> str:
        verb = "Edited" if each.edited else "Read"
        lines = [_heading(each.session), f"{verb} {code_span(each.path)}"]
        lines.append(f"> {each.asked} → {each.said}")
        if each.diff:
            lines.append(_head(each.diff, room))
        if each.other_edits:
            lines.append(f"({counted(each.other_edits, 'earlier edit')} not shown)")
        return "\n".join(lines)

    return _with_pointer_to_rest(map(entry, found))


def commands(fixes: Sequence[Recovery], runs: Sequence[Run]) -> str:
    if not fixes and not runs:
        return "No such command was run, and none failed with that text."
    fixes, runs = fixes[:3], runs[:10]
    room = _room_for_each(len(fixes) + len(runs))

    def recovery(each: Recovery) -> str:
        then = [f"- {_action(call)}" for call in each.then] or ["- Nothing that worked followed."]
        if each.then and each.is_unresolved:
            then.append("This is no known fix: the command was run again, and never passed.")
        failure = [_action(each.failure), _tail(each.failure.output, room)]
        return "\n".join([_heading(each.session), *failure, "Then:", *then])

    def run_entry(run: Run, with_output: bool) -> str:
        line = f"- {_action(run.call)}, {_day(run.session)}, session {run.session.short_id}"
        has_output = with_output and run.call.output.strip()
        return f"{line}\n{_tail(run.call.output, room)}" if has_output else line

    listed = (run_entry(run, number < _EXCERPTS) for number, run in enumerate(runs))
    return _with_pointer_to_rest([*map(recovery, fixes), *listed])


def recent_work(sessions: Sequence[Session]) -> str:
    lines = [
        "Recent sessions on this work. The hangar server's read_session tool has them in full."
    ]
    if any(each.display_title != each.title for each in sessions):
        lines.append(f"{TOPIC_MARK} marks a stand-in for a session that has no title.")
    for each in sessions:
        standing = "; next: ".join(filter(None, [each.checkpoint, each.next_steps]))
        lines.append(
            f"- {_day(each)} {_title(each)} (id {each.short_id}) {shorten(standing, 160)}".rstrip()
        )
    return quoted("\n".join(lines))


def reminder(found: RecallHit) -> str:
    return quoted(
        f"An earlier session may be relevant.\n{_heading(found.session)}\n> {found.passage(700)}"
    )


def _day(session: Session) -> str:
    return local_time(session.updated_at)[:10]


def _title(session: Session) -> str:
    # A topic comes from the conversation, which agents are not given once it is deleted.
    title = session.title if session.state == "missing" else session.display_title
    return inline(shorten(title, _TITLE_LENGTH))


def _heading(session: Session) -> str:
    facts = [
        _day(session),
        inline(last_segment(session.folder or "")),
        f"id {session.id}",
    ]
    return f"**{_title(session)}** · {' · '.join(filter(None, facts))}"


def _action(call: ToolCall) -> str:
    if not call.command:
        return inline(shorten(call.done, _COMMAND_LENGTH))
    ending = call.outcome if call.exit_code is None else f"exit {call.exit_code}"
    return f"{code_span(shorten(call.command, _COMMAND_LENGTH))} ({ending})"


def _room_for_each(excerpts: int) -> int:
    return ANSWER_BYTES // 2 // max(1, min(excerpts, _EXCERPTS))


def _head(diff: str, size: int) -> str:
    """The first lines of a diff, as a code block."""
    lines = lines_of(diff)
    shown = _lines_within(lines, size)
    block, left_out = code_block("\n".join(shown), "diff"), len(lines) - len(shown)
    return f"{block}\n({counted(left_out, 'more line')})" if left_out else block


def _tail(output: str, size: int) -> str:
    """The last lines of a command's output, where its verdict is, as a code block."""
    lines = lines_of(output.strip("\n"))
    shown = _lines_within(lines[::-1], size)[::-1]
    block = code_block("\n".join(shown), "text")
    left_out = len(lines) - len(shown)
    return f"({counted(left_out, 'earlier line')})\n{block}" if left_out else block


def _lines_within(lines: Iterable[str], size: int) -> list[str]:
    """As many of the first lines as fit in so many bytes, with long ones shortened."""
    taken: list[str] = []
    for line in lines:
        if len(line) > _LINE_LENGTH:
            line = f"{line[: _LINE_LENGTH // 2]} … {line[-_LINE_LENGTH // 2 :]}"
        size -= len(line.encode()) + 1
        if taken and size < 0:
            break
        taken.append(line)
    return taken


def _with_pointer_to_rest(entries: Iterable[str]) -> str:
    return f"{quoted(_fitting(entries))}\nread_session with full=true has whole output and diffs."


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _fitting(entries: Iterable[str]) -> str:
    """As many whole entries as fit in an answer, or the start of a first one that does not."""
    text = ""
    for entry in entries:
        longer = f"{text}\n\n{entry}" if text else entry
        if text and len(longer.encode()) > ANSWER_BYTES:
            break
        text = longer
    return first_bytes(text, ANSWER_BYTES)
