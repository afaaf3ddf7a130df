"""The editor window that a chat belongs to: its folder, and the link that reopens it."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from ...errors import Problem, cause_of
from ...model.transcript import Transcript
from ...text.cleaning import last_segment, replace_surrogates
from ..base import StoredSession
from ..parsing.jsonl import parse_document, read_bytes
from ..parsing.values import as_dict, as_text
from .uris import Uri, parse_uri

_SCHEMES = {
    "Code - Insiders": "vscode-insiders",
    "VSCodium": "vscodium",
    "Code - OSS": "code-oss",
}


def place_in_window(transcript: Transcript, copy: StoredSession, storage: Path) -> Transcript:
    """Add what a storage folder says about the window that its chats were held in."""
    if storage.name in ("globalStorage", "no-workspace"):
        return replace(transcript, window="a window with no folder")
    description: dict[str, Any] = {}
    for path in (storage / "workspace.json", storage / "meta.json"):
        try:
            description = as_dict(parse_document(read_bytes(str(path))))
            break
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            problem = Problem(str(path), f"{cause_of(error)}; the chat's folder is unknown")
            return replace(transcript, problems=(*transcript.problems, problem))
    folder = parse_uri(description.get("folder"))
    if folder and folder.file_path:
        return replace(transcript, folder=folder.file_path, link=_link(folder, copy))
    if folder:  # A repository opened without cloning it: vscode-vfs://github/owner/name.
        name = folder.path.strip("/")
        return replace(transcript, repository=name, window=f"the remote repository {name}")
    workspace = parse_uri(description.get("workspace"))
    name = last_segment(workspace.path) if workspace else as_text(description.get("name"))
    if name == "workspace.json":
        return replace(transcript, window="its untitled workspace")
    return replace(transcript, window=f"the workspace {name}" if name else None)


def _link(folder: Uri, copy: StoredSession) -> str:
    scheme = _SCHEMES.get(Path(copy.root.path).parent.name, "vscode")
    encoded_id = base64.urlsafe_b64encode(copy.id.encode("utf-8", "replace")).decode().rstrip("=")
    chat = quote(f"vscode-chat-session://local/{encoded_id}", safe="")
    if folder.scheme == "vscode-remote":
        place = f"vscode-remote/{folder.authority}{folder.path}"
    else:
        place = (
            f"file//{folder.authority}{folder.path}" if folder.authority else f"file{folder.path}"
        )
    return f"{scheme}://{quote(replace_surrogates(place), safe='/:+')}?session={chat}"
