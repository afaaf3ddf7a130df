"""A session's `workspace.yaml`."""

from __future__ import annotations

from msgspec import Struct

from ...model.transcript import Transcript
from ...text.cleaning import decode_text
from ..parsing.jsonl import read_bytes
from ..parsing.values import as_time

_MAX_DEPTH = 50


class Metadata(Struct, frozen=True):
    name: str | None = None
    user_named: bool = False
    facts: Transcript = Transcript()


def read_metadata(path: str) -> Metadata:
    """Raises ValueError if the file is not YAML."""
    fields = _top_level_text(decode_text(read_bytes(path)).rstrip("\x00"))
    created_at = as_time(fields.get("created_at"))
    facts = Transcript(
        title=fields.get("summary"),
        folder=fields.get("cwd"),
        repository=fields.get("repository"),
        branch=fields.get("branch"),
        created_at=created_at,
        updated_at=as_time(fields.get("updated_at")) or created_at,
    )
    return Metadata(fields.get("name"), fields.get("user_named", "").lower() == "true", facts)


def _top_level_text(document: str) -> dict[str, str]:
    """The top-level keys that have text as their value.

    Walking the parser's events is faster than loading, and no nesting can overflow the stack.
    """
    import yaml  # Slow to import, and a refresh that finds no change never needs it.

    items: list[str] = []
    depth = 0
    try:
        for event in yaml.parse(document, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            elif depth == 1 and isinstance(event, yaml.ScalarEvent):
                is_null = not event.style and event.value in ("null", "~")
                items.append("" if is_null else event.value)
            elif depth == 1:
                items.append("")
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
                if depth > _MAX_DEPTH:
                    raise ValueError("nested too deeply")
    except yaml.YAMLError as error:
        reason = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
        raise ValueError(f"not valid YAML ({reason})") from error
    return {key: value for key, value in zip(items[::2], items[1::2], strict=False) if value}
