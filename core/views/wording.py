"""Sentences about sessions that every front end says the same way."""

from __future__ import annotations

from ..model.session import OTHER_MACHINE, SHORT_ID_LENGTH, Session
from ..model.transcript import Message, Todo, ToolCall, Usage
from ..sources.registry import SOURCES
from ..text.cleaning import joined_lines, one_line, shorten

OUTCOME_MARKS = {"ok": "✓", "failed": "✗", "skipped": "–", "unfinished": "…"}
TODO_MARKS = {"done": "✓", "in_progress": "▸", "pending": "○", "blocked": "✗"}
HOW_TO_RESTORE = "`hangar restore ID`, or L in the app, gives one back."

_CALL_LENGTH = 400
_ERROR_LENGTH = 400


def source_label(session: Session) -> str:
    source = SOURCES.get(session.source)
    return source.label if source else session.source


def source_tag(session: Session) -> str:
    source = SOURCES.get(session.source)
    return source.tag if source else session.source


def source_number(session: Session) -> int:
    """The source's place among all sources, by which it is given a colour."""
    return list(SOURCES).index(session.source) if session.source in SOURCES else 0


def speaker(session: Session) -> str:
    source = SOURCES.get(session.source)
    return source.speaker if source else "Assistant"


def state_explanation(session: Session) -> str | None:
    if session.state == "missing":
        rest = "This is what was left behind." if session.has_text else "Nothing is left to read."
        return f"Missing: its log is gone. {rest}"
    if session.state == "kept":
        return "Kept: the original is gone or damaged. This is Hangar's copy."
    if session.state == "unreachable" and session.problems and not session.has_text:
        return "Unreachable: its log cannot be read. This is how it was last seen."
    if session.root == OTHER_MACHINE:
        return "Unreachable: it was filed on another machine, and its log is not on this one."
    if session.state == "unreachable":
        return f"Unreachable: {session.root or 'its source'} cannot be read now."
    return None


def lost_reason(session: Session) -> str | None:
    """Why a session's own program cannot show it."""
    label = source_label(session)
    return {
        "unlisted": f"{label} has dropped it from its list of chats",
        "damaged": f"{label} cannot load it, because its file is damaged",
        "moved": f"{label} no longer finds it, because its folder was moved, deleted or made again",
    }.get(session.lost or "")


def loss_explanation(session: Session, means: str) -> str | None:
    """Why a session is lost, and how to restore it. `means` begins a sentence: "Press L"."""
    reason = lost_reason(session)
    remedy = f"{means} to restore it." if session.needs_restoring else None
    return " ".join(filter(None, [reason and f"Lost: {reason}.", remedy])) or None


def restoration_summary(session: Session) -> str | None:
    """What follows the word "restored": "from 1a2b3c4", or "as 5d6e7f8"."""
    twins = (
        session.restored_from and f"from {session.restored_from[:SHORT_ID_LENGTH]}",
        *(f"as {each[:SHORT_ID_LENGTH]}" for each in session.restored_as),
    )
    return " and ".join(filter(None, twins)) or None


def marks_summary(session: Session) -> str:
    """Such as "pinned, archived in VS Code": Hangar's own marks, and then its agent's."""
    own = [name for name in ("pinned", "archived") if getattr(session, name)]
    theirs = [f"{mark} in {source_label(session)}" for mark in session.agents_marks]
    return ", ".join(own + theirs)


def call_summary(call: ToolCall, folder: str | None = None) -> str:
    """What ran and how it went, on one line, with files named from the session's folder."""
    action = call.done if call.outcome in ("ok", "failed") else call.doing
    if folder and call.files:
        action = action.replace(f" {folder}/", " ").replace(f" {folder}\\", " ")
    action = shorten(joined_lines(action), _CALL_LENGTH)
    if call.exit_code:
        return f"{action} (exit {call.exit_code})"
    return action if call.outcome == "ok" else f"{action} ({call.outcome})"


def unabridged_command(call: ToolCall) -> str:
    """A call's command, if its summary had to join the lines or cut them short."""
    command = call.command or ""
    return command if "\n" in command.strip() or len(call.doing) > _CALL_LENGTH else ""


def own_output(call: ToolCall) -> str:
    """A call's output, unless that only repeats the answer of its sub-agent."""
    return "" if call.output.strip() == call.answer.strip() else call.output


def todo_summary(todo: Todo) -> str:
    return f"{TODO_MARKS[todo.status]} {one_line(todo.title)} ({todo.status.replace('_', ' ')})"


def usage_summary(usage: Usage | None) -> str:
    """The figures that were recorded, such as "1,200 tokens in · 80 tokens out · 2.5 credits"."""
    usage, figures = usage or Usage(), []
    if usage.input_tokens is not None:
        figures.append(f"{usage.input_tokens:,} tokens in")
    if usage.output_tokens is not None:
        figures.append(f"{usage.output_tokens:,} tokens out")
    if usage.credits is not None:
        unit = "credit" if usage.credits == 1 else "credits"
        figures.append(f"{credits_figure(usage.credits)} {unit}")
    return " · ".join(figures)


def credits_figure(credits: float) -> str:
    """Credits to two decimals at most. A tiny charge does not pass for none."""
    return "<0.01" if 0 < credits < 0.005 else f"{credits:,.2f}".rstrip("0").rstrip(".")


def ending_summary(message: Message) -> str | None:
    if message.ending == "failed" and message.error:
        return f"Failed: {shorten(one_line(message.error), _ERROR_LENGTH)}"
    return {"failed": "Failed", "cancelled": "Cancelled", "pending": "Unfinished"}.get(
        message.ending
    )
