"""The editor window that a chat belongs to: its folder, and the link that reopens it."""

from __future__ import annotations

import base64
import os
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

_LOCAL_CHATS = quote("vscode-chat-session://local/", safe="")
_SCHEMES = {
    "Code - Insiders": "vscode-insiders",
    "VSCodium": "vscodium",
    "Code - OSS": "code-oss",
}


def place_in_window(transcript: Transcript, copy: StoredSession, storage: str) -> Transcript:
    """Add what a storage folder says about the window that its chats were held in."""
    if os.path.basename(storage) in ("globalStorage", "no-workspace"):
        return replace(transcript, window="a window with no folder")
    description: dict[str, Any] = {}
    for name in ("workspace.json", "meta.json"):
        path = os.path.join(storage, name)
        try:
            description = as_dict(parse_document(read_bytes(path)))
            break
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            problem = Problem(path, f"{cause_of(error)}; the chat's folder is unknown")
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
    scheme = _SCHEMES.get(last_segment(os.path.dirname(copy.root.path)), "vscode")
    encoded_id = base64.urlsafe_b64encode(copy.id.encode("utf-8", "replace")).decode().rstrip("=")
    if folder.scheme == "vscode-remote":
        place = f"vscode-remote/{folder.authority}{folder.path}"
    else:
        place = (
            f"file//{folder.authority}{folder.path}" if folder.authority else f"file{folder.path}"
        )
    place = quote(replace_surrogates(place), safe="/:+")
    return f"{scheme}://{place}?session={_LOCAL_CHATS}{encoded_id}"
