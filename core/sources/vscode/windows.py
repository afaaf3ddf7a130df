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
from ..base import Root, StoredSession
from ..parsing.jsonl import parse_document, read_bytes
from ..parsing.values import as_dict, as_text
from .storages import WORKSPACE_FILE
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
        link = chat_link(copy.root, folder, copy.id)
        return replace(transcript, folder=folder.file_path, link=link)
    if folder:  # A repository opened without cloning it: vscode-vfs://github/owner/name.
        name = folder.path.strip("/")
        return replace(transcript, repository=name, window=f"the remote repository {name}")
    workspace = parse_uri(description.get("workspace"))
    name = last_segment(workspace.path) if workspace else as_text(description.get("name"))
    if workspace and workspace.file_path and name.endswith(WORKSPACE_FILE):
        transcript = replace(transcript, link=chat_link(copy.root, workspace, copy.id))
    if name == "workspace.json":
        return replace(transcript, window="its untitled workspace")
    return replace(transcript, window=f"the workspace {name}" if name else None)


def chat_link(root: Root, place: Uri, session_id: str) -> str:
    encoded_id = base64.urlsafe_b64encode(session_id.encode("utf-8", "replace")).decode()
    return f"{window_link(root, place)}?session={_LOCAL_CHATS}{encoded_id.rstrip('=')}"


def window_link(root: Root, place: Uri) -> str:
    """The link that opens a folder or a workspace file, in the edition that a root belongs to."""
    scheme = _SCHEMES.get(last_segment(os.path.dirname(root.path)), "vscode")
    if place.scheme == "vscode-remote":
        path = f"vscode-remote/{place.authority}{place.path}"
    else:
        path = f"file//{place.authority}{place.path}" if place.authority else f"file{place.path}"
    return f"{scheme}://{quote(replace_surrogates(path), safe='/:+')}"
