"""The text that agents are given: short Markdown, with history marked as a quotation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..core.agent_access.access import AgentAccess
from ..core.agent_access.activity import Recovery, Run, Touch
from ..core.agent_access.pages import SessionPage
from ..core.model.session import Session
from ..core.model.transcript import ToolCall
from ..core.resume.resumer import Resumer
from ..core.search.recall import RecallHit
from ..core.text.cleaning import counted, first_bytes, last_segment, one_line, shorten
from ..core.text.markdown import code_span, inline
from ..core.text.quoting import quoted
from ..core.text.times import local_time
from ..core.workspaces.snapshot import Workspace

ANSWER_BYTES = 4000
_TABLE_ROWS = 50
_TITLE_LENGTH = 100
_COMMAND_LENGTH = 300


def workspaces(access: AgentAccess) -> str:
    if not access.workspaces:
        return "There are no workspaces yet. Create one with workspaces_create."

    def row(workspace: Workspace) -> list[str]:
        name = inline(workspace.name) + (" (private)" if workspace.private else "")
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


def page(session: Session, part: SessionPage) -> str:
    lines = [quoted(f"{_heading(session)}\n\n{part.text}")]
    if not part.found:
        lines.append("The query's words are not in the rest of this session.")
    if part.end < part.total:
        lines.append(
            f"Characters {part.start} to {part.end} of {part.total}. Next: offset={part.end}"
        )
    else:
        lines.append(f"Characters {part.start} to {part.end}: the end of the session.")
    return "\n".join(lines)


def touches(found: Sequence[Touch]) -> str:
    if not found:
        return "No earlier session read or changed that file."
    entries = (
        f"{_heading(each.session)}\n{'Edited' if each.edited else 'Read'} {code_span(each.path)}\n"
        f"> {each.asked} → {each.said}"
        for each in found
    )
    return quoted(_fitting(entries))


def commands(fixes: Sequence[Recovery], runs: Sequence[Run]) -> str:
    if not fixes and not runs:
        return "No such command was run, and none failed with that text."

    def recovery(each: Recovery) -> str:
        then = [f"- {_action(call)}" for call in each.then] or ["- Nothing that worked followed."]
        output = one_line(each.failure.output)[-200:]
        return "\n".join(
            [_heading(each.session), f"{_action(each.failure)}\n> {output}", "Then:", *then]
        )

    def run_line(run: Run) -> str:
        return f"- {_action(run.call)}, {_day(run.session)}, session {run.session.short_id}"

    listed = map(run_line, runs[:10])
    entries = [*map(recovery, fixes[:3]), *listed]
    return quoted(_fitting(entries))


def recent_work(sessions: Sequence[Session]) -> str:
    lines = [
        "Recent sessions on this work. The hangar server's read_session tool has them in full."
    ]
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
    return inline(shorten(session.title, _TITLE_LENGTH))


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


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _fitting(entries: Iterable[str]) -> str:
    """As many whole entries as fit in an answer, and at least one."""
    text = ""
    for entry in entries:
        longer = f"{text}\n\n{entry}" if text else entry
        if text and len(longer.encode()) > ANSWER_BYTES:
            break
        text = longer
    return text
