"""Plans the way into Copilot CLI: its own `sessions import`, or else a folder written for it."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ..errors import HangarError
from ..model.session import Session
from ..sources.base import Home
from ..sources.copilot import copilot_home
from ..sources.parsing.jsonl import intact_objects
from ..sources.parsing.values import as_text
from ..system.programs import find_program
from .exchanges import RestoredExchange, exchanges_of
from .plan import Original, RestorePlan

Json = dict[str, Any]

_IMPORTED = "transcript.jsonl"
_IMPORT_SECONDS = 120


def plan_for_copilot(
    original: Original, renewed: Session, home: Home, folder: str | None, may_import: bool
) -> RestorePlan:
    """`renewed` is the session that it becomes, unless an import chooses the id."""
    session, root = original.session, copilot_home(home)
    if folder and not os.path.isdir(folder):
        raise HangarError(f"{folder} is not a folder.")
    if original.is_whole and session.source == "copilot":
        return RestorePlan("nothing", session, session)
    folder = folder or original.latest_folder or str(home.path)
    restored = replace(renewed, root=str(root), folder=folder)
    exchanges = exchanges_of(original.transcript, session.created_at)
    is_there = os.path.isabs(folder) and os.path.isdir(folder)
    if is_there and may_import and find_program("copilot", home.variables):
        files = {_IMPORTED: _lines(_import_records(session, exchanges))}
        return RestorePlan("import", session, restored, str(root / "session-state"), files)
    files = {
        "events.jsonl": _lines(_chained(_events(restored, exchanges))),
        "workspace.yaml": _metadata(restored, exchanges),
    }
    warnings = () if is_there else (f"Its folder {folder} is gone.",)
    path = str(root / "session-state" / restored.id)
    return RestorePlan("write", session, restored, path, files, warnings)


def run_import(plan: RestorePlan, variables: Mapping[str, str]) -> str | None:
    """The new session's id, or None if this release of Copilot would not import it."""
    program = find_program("copilot", variables) or "copilot"
    with tempfile.TemporaryDirectory() as private_folder:
        file = Path(private_folder, _IMPORTED)
        file.write_bytes(plan.files[_IMPORTED])
        try:
            # The title and the folder are no arguments, which on Windows would pass a shell.
            result = subprocess.run(
                [program, "sessions", "import", str(file), "--output", "json"],
                cwd=plan.restored.folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_IMPORT_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise HangarError("`copilot sessions import` did not finish.") from error
        except OSError:
            return None
    answers = (found for _, _, found in intact_objects(result.stdout.decode("utf-8", "replace")))
    return next((as_text(each.get("sessionId")) for each in answers if each.get("ok")), "") or None


def _messages(exchanges: Iterable[RestoredExchange]) -> Iterator[tuple[str, str, str]]:
    """The role, the text and the time of each message."""
    for each in exchanges:
        yield "user", each.prompt, _time(each.asked_at)
        if each.answer:
            yield "assistant", each.answer, _time(each.answered_at)


def _import_records(session: Session, exchanges: Iterable[RestoredExchange]) -> Iterator[Json]:
    title = {"title": session.name} if session.name else {}
    facts = {"externalId": session.id, "createdAt": _time(session.created_at), **title}
    yield {"type": "session", "version": 1, **facts}
    for number, (role, text, at) in enumerate(_messages(exchanges)):
        content = [{"type": "text", "text": text}]
        yield {
            "type": "message",
            "id": str(number),
            "timestamp": at,
            "role": role,
            "content": content,
        }


def _events(session: Session, exchanges: Iterable[RestoredExchange]) -> Iterator[Json]:
    context = {"cwd": session.folder, "repository": session.repository, "branch": session.branch}
    start = {
        "sessionId": session.id,
        "version": 1,
        "producer": "copilot-hangar",
        "copilotVersion": "0.0.0",
        "startTime": _time(session.created_at),
        "context": {name: value for name, value in context.items() if value},
    }
    yield {"type": "session.start", "data": start, "timestamp": start["startTime"]}
    for role, text, at in _messages(exchanges):
        message_id = {"messageId": str(uuid.uuid4())} if role == "assistant" else {}
        yield {"type": f"{role}.message", "data": {**message_id, "content": text}, "timestamp": at}


def _chained(events: Iterable[Json]) -> Iterator[Json]:
    parent_id = None
    for event in events:
        event_id = str(uuid.uuid4())
        yield {**event, "id": event_id, "parentId": parent_id}
        parent_id = event_id


def _metadata(session: Session, exchanges: list[RestoredExchange]) -> bytes:
    import yaml

    fields = {
        "id": session.id,
        "cwd": session.folder,
        **({"name": session.name, "user_named": True} if session.name else {}),
        "created_at": _time(session.created_at),
        "updated_at": _time(exchanges[-1].answered_at),
    }
    return yaml.safe_dump(fields, encoding="utf-8", allow_unicode=True, sort_keys=False)


def _lines(records: Iterable[Json]) -> bytes:
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def _time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
