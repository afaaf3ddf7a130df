"""A session's text, cut into the pieces that are indexed: one per turn, and one per checkpoint."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from ..model.transcript import Message, ToolCall, Transcript
from ..text.quoting import without_quotations
from ..text.redaction import all_made_safe
from ..text.words import searchable, spaced

_OWN_TOOL = re.compile(r"(?:mcp_+)?hangar[-_]")
_OWN_COMMAND = re.compile(r"\bhangar(?:\.exe)? +(?:recall|search|show|list|handoff|workspace)\b")
_PART_SEPARATOR = "\n\x1f\n"


class Passage(Struct, frozen=True, array_like=True, gc=False):
    stored: str
    """Redacted: the prompt, the answer and the rest."""
    indexed: str | None
    """The same with its words made searchable, or None where that changes nothing."""
    commands: str
    failures: str
    """The output of what failed. Both are made searchable."""


class Exchange(Struct, frozen=True):
    """A passage as it comes back from the index."""

    turn: int
    prompt: str
    answer: str
    rest: str
    """Thinking, commands and files."""

    @classmethod
    def from_stored(cls, turn: int, stored: str) -> Exchange:
        return cls(turn, *stored.split(_PART_SEPARATOR))

    @property
    def parts(self) -> list[str]:
        return [part for part in (self.prompt, self.answer, self.rest) if part]


def turns_of(transcript: Transcript) -> Iterator[tuple[str, Message]]:
    """Each prompt with its reply. Either may be empty."""
    prompt = None
    for message in transcript.messages:
        if message.role == "assistant":
            yield prompt or "", message
        elif prompt is not None:
            yield prompt, Message("assistant")
        prompt = message.content if message.role == "user" else None
    if prompt is not None:
        yield prompt, Message("assistant")


def passages_of(transcript: Transcript) -> list[Passage]:
    passages = []
    for prompt, reply in turns_of(transcript):
        calls = reply.all_tool_calls()
        commands = "\n".join([call.command for call in calls if call.command])
        rest, failures = [reply.thinking, reply.error], []
        for call in calls:
            rest += call.files
            if not is_hangars(call):
                rest.append(call.answer)
                if call.outcome == "failed":
                    failures.append(call.output)
        passages.append(_passage(prompt, reply.content, rest, commands, "\n".join(failures)))
    for each in transcript.checkpoints:
        passages.append(_passage("", f"{each.title}\n{each.summary}", [each.next_steps]))
    return passages


def is_hangars(call: ToolCall) -> bool:
    return bool(_OWN_COMMAND.search(call.command) if call.command else _OWN_TOOL.match(call.name))


def _passage(
    prompt: str, answer: str, rest: list[str], commands: str = "", failures: str = ""
) -> Passage:
    prompt, answer, others, commands, failures = all_made_safe(
        [prompt, answer, "\n".join(filter(None, rest)), commands, failures]
    )
    parts = (prompt, answer, f"{others}\n{commands}".strip())
    stored = _PART_SEPARATOR.join(map(without_quotations, parts))
    indexed = searchable(stored)
    return Passage(
        stored, None if indexed is stored else indexed, spaced(commands), spaced(failures)
    )
