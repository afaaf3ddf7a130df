"""Paths from the URIs that VS Code stores, as text or as objects."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from ..parsing.values import as_dict, as_text

_URI = re.compile(r"([a-z][a-z0-9+.-]*)://([^/?#]*)([^?#]*)", re.IGNORECASE)
_DRIVE = re.compile(r"/[A-Za-z]:(?:/|$)")


class Uri(Struct, frozen=True):
    """Decoded parts."""

    scheme: str
    authority: str
    path: str

    @property
    def file_path(self) -> str | None:
        """The path as its own machine spells it, or None if it is on no file system."""
        if self.scheme not in ("file", "vscode-remote") or not self.path:
            return None
        if _DRIVE.match(self.path):
            return self.path[1:].replace("/", "\\")
        if self.scheme == "file" and self.authority:
            return f"//{self.authority}{self.path}".replace("/", "\\")
        return self.path


def parse_uri(value: Any) -> Uri | None:
    if parts := _URI.match(as_text(value)):
        return Uri(parts[1], unquote(parts[2]), unquote(parts[3]))
    fields = as_dict(value)
    scheme, authority, path = (as_text(fields.get(key)) for key in ("scheme", "authority", "path"))
    return Uri(scheme, authority, path) if path else None


def path_of(value: Any) -> str | None:
    uri = parse_uri(value)
    return uri.file_path if uri else None
