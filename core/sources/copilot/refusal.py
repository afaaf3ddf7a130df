"""Whether Copilot CLI refuses to resume a session, as release 1.0.102 was seen to.

It mends torn lines itself, and passes over events of types that it does not know.
"""

from __future__ import annotations

import codecs
import re
from typing import Any

from msgspec import UNSET, Raw, Struct, defstruct
from msgspec.json import Decoder

from ..parsing.jsonl import decode_strictly, open_history
from .metadata import read_metadata

_UUID = re.compile(r"[0-9a-fA-F-]{36}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT")
_REQUIRED: dict[str, dict[str, type]] = {
    "session.start": {
        "sessionId": str,
        "version": int,
        "producer": str,
        "copilotVersion": str,
        "startTime": str,
    },
    "user.message": {"content": str},
    "assistant.message": {"messageId": str, "content": str},
    "assistant.turn_start": {"turnId": str},
    "assistant.turn_end": {"turnId": str},
    "tool.execution_start": {"toolCallId": str, "toolName": str},
    "tool.execution_complete": {"toolCallId": str, "success": bool},
}


class _Event(Struct, rename="camel", gc=False):
    type: str
    data: Raw = Raw(b"null")
    id: Any = None
    parent_id: Any = UNSET
    timestamp: Any = None


_EVENT = Decoder(_Event)
_DATA = {
    name: Decoder(defstruct(name, fields.items(), gc=False)) for name, fields in _REQUIRED.items()
}


def is_log_refused(path: str) -> bool:
    """May raise OSError."""
    with open_history(path) as file:
        opening = next((line for line in file if line.strip()), b"")
        start = _event_on(opening.removeprefix(codecs.BOM_UTF8))
        if start is None or start.type != "session.start":
            return True
        if not (_matches(_UUID, start.id) or b'"producer"' in opening):
            return False  # No known release wrote it, so what its reader asks of it is unknown.
        events = filter(None, map(_event_on, file))
        return not (_is_valid(start) and all(map(_is_valid, events)))


def is_metadata_refused(path: str) -> bool:
    try:
        read_metadata(path)
    except OSError:
        return False
    except ValueError:
        return True
    return False


def _event_on(line: bytes) -> _Event | None:
    try:
        return decode_strictly(_EVENT, line)
    except ValueError:
        return None


def _is_valid(event: _Event) -> bool:
    if event.type not in _DATA:
        return True
    try:
        decode_strictly(_DATA[event.type], event.data)
    except ValueError:
        return False
    has_parent = event.parent_id is None or _matches(_UUID, event.parent_id)
    return has_parent and _matches(_UUID, event.id) and _matches(_TIME, event.timestamp)


def _matches(pattern: re.Pattern[str], value: object) -> bool:
    return isinstance(value, str) and pattern.match(value) is not None
