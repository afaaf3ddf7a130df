"""A conversation as plain prompts and answers, which is all that both Copilots take from others."""

from __future__ import annotations

from msgspec import Struct

from ..model.transcript import Message, Thinking, ToolCall, Transcript
from ..text.markdown import code_span
from ..views.wording import OUTCOME_MARKS, call_summary, ending_summary
from ..workspaces.kept_turns import split_into_turns

_NO_PROMPT = "(No prompt was recorded.)"


class RestoredExchange(Struct, frozen=True):
    prompt: str
    answer: str
    """In Markdown, with a line for each call, since only text reaches the model."""
    asked_at: float
    answered_at: float


def exchanges_of(transcript: Transcript, started_at: float) -> list[RestoredExchange]:
    exchanges, latest = [], started_at
    for turn in split_into_turns(transcript.messages):
        asked_at = turn.at or latest
        latest = max(asked_at, (turn.reply and turn.reply.at) or 0)
        prompt = _prompt(turn.prompt) if turn.prompt else _NO_PROMPT
        answer = _answer(turn.reply, transcript.folder) if turn.reply else ""
        exchanges.append(RestoredExchange(prompt, answer, asked_at, latest))
    return exchanges


def _prompt(message: Message) -> str:
    attached = f"Attached: {', '.join(message.attachments)}" if message.attachments else ""
    return "\n\n".join(filter(None, [message.content, attached]))


def _answer(message: Message, folder: str | None) -> str:
    paragraphs = []
    for part in message.parts:
        if isinstance(part, ToolCall):
            summary = code_span(call_summary(part, folder).replace("`", ""))
            paragraphs += [f"> {OUTCOME_MARKS[part.outcome]} {summary}", part.answer]
        elif not isinstance(part, Thinking):
            paragraphs.append(part.text)
    if ending := ending_summary(message):
        paragraphs.append(f"> {ending}")
    return "\n\n".join(filter(None, paragraphs))
