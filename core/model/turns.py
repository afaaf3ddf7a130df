"""A conversation as prompts, each with its reply."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from .transcript import Message

_NO_REPLY = Message("assistant")


class Turn(Struct, frozen=True, gc=False):
    prompt: str
    """Empty for a reply that follows no prompt, as at the start of a damaged log."""
    reply: Message = _NO_REPLY
    attachments: tuple[str, ...] = ()


def turns_of(messages: Sequence[Message]) -> Iterator[Turn]:
    prompt: Message | None = None
    for message in messages:
        if message.role == "assistant":
            yield Turn(prompt.content, message, prompt.attachments) if prompt else Turn("", message)
        elif prompt:
            yield Turn(prompt.content, attachments=prompt.attachments)
        prompt = message if message.role == "user" else None
    if prompt:
        yield Turn(prompt.content, attachments=prompt.attachments)
