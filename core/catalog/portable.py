"""Copies in a form that msgpack can hold: a path may have bytes that are not UTF-8."""

from __future__ import annotations

import os
from collections.abc import Iterable

from msgspec.structs import replace

from ..sources.base import StoredSession


def with_paths_packed(copies: Iterable[StoredSession]) -> list[StoredSession]:
    """Each byte of a path becomes one character."""
    return [
        copy
        if copy.path.isascii()
        else replace(copy, path=os.fsencode(copy.path).decode("latin-1"))
        for copy in copies
    ]


def with_paths_unpacked(copies: Iterable[StoredSession]) -> list[StoredSession]:
    return [
        copy
        if copy.path.isascii()
        else replace(copy, path=os.fsdecode(copy.path.encode("latin-1")))
        for copy in copies
    ]
