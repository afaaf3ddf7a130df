"""Finding Codex's rollout files, and the names that it keeps apart from them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from ..base import Root, RootScan, modified_at
from ..parsing.jsonl import Damage, LineReader, open_history
from ..parsing.log_files import report_unknown_files

ARCHIVE = "archived_sessions"
FOLDERS = ("sessions", ARCHIVE)

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ROLLOUT = rf"rollout-.*?-({_ID})(?:_({_ID}))?\.jsonl(?:\.zst)?"
_DATE_LEVELS = 3
_PARENT = re.compile(rb'"parent_thread_id"\s*:\s*"([0-9a-f-]{36})"')
_HEAD_BYTES = 2048

_known_paths: dict[tuple[Root, str], str] = {}
_known_parents: dict[str, str] = {}


class Rollout(NamedTuple):
    file_id: str
    session_id: str
    path: str


class _Name(Struct):
    id: str
    thread_name: str


def rollouts(root_scan: RootScan) -> Iterator[Rollout]:
    def below(folder: str, levels: int) -> Iterator[Rollout]:
        names, unknown = root_scan.names_in(folder) or [], []
        for name in names:
            path = os.path.join(folder, name)
            if ids := re.fullmatch(_ROLLOUT, name):
                yield Rollout(ids[2] or ids[1], ids[1], path)
            elif levels and name.isdigit():
                yield from below(path, levels - 1)
            elif name.startswith("rollout-") and f"{name.partition('.')[0]}.jsonl" not in names:
                unknown.append(name)
        report_unknown_files(root_scan, folder, unknown)

    for folder in FOLDERS:
        yield from below(os.path.join(root_scan.root.path, folder), _DATE_LEVELS)


def path_of(root: Root, file_id: str) -> str | None:
    """The file that a fork, a rewind or a parent refers to."""
    if not os.path.exists(_known_paths.get((root, file_id), "")):
        _known_paths.update({(root, each.file_id): each.path for each in rollouts(RootScan(root))})
    return _known_paths.get((root, file_id))


def parent_of(path: str) -> str:
    """The id of the session that started the sub-agent with this file. Empty for other files."""
    if path not in _known_parents and path.endswith(".jsonl"):  # A compressed one cannot grow.
        with suppress(OSError), open_history(path) as file:
            head = file.read(_HEAD_BYTES)
            parent = _PARENT.search(head.partition(b"\n")[0])
            if parent or b"\n" in head or len(head) == _HEAD_BYTES:  # Else it is being written.
                _known_parents[path] = parent[1].decode() if parent else ""
    return _known_parents.get(path, "")


def thread_names(root: str) -> dict[str, str]:
    path = os.path.join(root, "session_index.jsonl")
    return _read_names(path, modified_at(path))


@lru_cache(maxsize=4)
def _read_names(path: str, version: float | None) -> dict[str, str]:
    try:
        return {each.id: each.thread_name for each in LineReader(_Name).read(Damage(path))}
    except OSError:
        return {}
