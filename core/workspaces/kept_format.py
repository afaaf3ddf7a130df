"""The content of a kept copy: gzipped JSON, whose checksum shows any damage.

Version 2 holds a `Transcript`, so that record may only gain optional fields. Version 1 has no
number, and held a reply's text, thinking and calls apart.
"""

from __future__ import annotations

import zlib
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..model.transcript import Transcript

KEPT_VERSION = 2

_GZIP = 16 + zlib.MAX_WBITS


class KeptContent(Struct, frozen=True):
    version: int
    transcript: Transcript
    rescued: frozenset[float] = frozenset()
    """The times of the prompts that the original has lost, and the user thus cannot have undone."""
    is_from_release: bool = False
    """Whether it has turns as version 1 held them, which today's readers would word otherwise."""


class _Versioned(Struct):
    version: int = 1


def encode_kept(content: KeptContent) -> bytes:
    transcript = replace(content.transcript, problems=(), unread_records=())
    content = replace(content, transcript=transcript)
    return zlib.compress(msgspec.json.encode(content), wbits=_GZIP)


def is_intact(stored: bytes) -> bool:
    try:
        zlib.decompress(stored, _GZIP)
    except (zlib.error, TypeError):  # Damage can make SQLite take it for text.
        return False
    return True


def decode_kept(stored: bytes) -> KeptContent | None:
    """The content of a copy of any version, or None if it is damaged."""
    try:
        text = zlib.decompress(stored, _GZIP)
        if msgspec.json.decode(text, type=_Versioned).version == 1:
            return KeptContent(1, _from_version_1(msgspec.json.decode(text)), is_from_release=True)
        return msgspec.json.decode(text, type=KeptContent)
    except (zlib.error, msgspec.DecodeError, TypeError):
        return None


def _from_version_1(fields: dict[str, Any]) -> Transcript:
    for message in fields.get("messages", ()):
        parts = [{"type": "thinking", "text": message["thinking"]}] if "thinking" in message else []
        parts += map(_call_from_version_1, message.get("tool_calls", ()))
        if message.get("content"):
            parts.append({"type": "text", "text": message["content"]})
        message["parts"] = parts
    # Version 1 wrote no figure where it had none, or had counted zero.
    tokens = {name: fields[name] for name in ("input_tokens", "output_tokens") if name in fields}
    if tokens:
        facts = {"model": fields.get("model"), "at": fields.get("updated_at"), "is_total": True}
        fields["usage"] = [tokens | facts]
    return msgspec.convert(fields, Transcript)


def _call_from_version_1(call: dict[str, Any]) -> dict[str, Any]:
    """A call of version 1, whose `output` was a sub-agent's answer unless it had failed."""
    if call.get("outcome") != "failed":
        call["answer"] = call.pop("output", "")
    call["steps"] = list(map(_call_from_version_1, call.get("steps", ())))
    return {"type": "call", **call}
