"""The edits of `jsonc`, for a TOML file: one table is added or removed, and no other byte changes.

tomlkit would take the comments that follow a table away with it, so removal works on lines, and a
real parser checks the result.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit


def get(text: str, path: Sequence[str]) -> Any:
    value: Any = tomllib.loads(text.removeprefix("\ufeff"))
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def put(text: str, path: Sequence[str], value: Any) -> str:
    if get(text, path[:2]) is not None:
        document = tomlkit.parse(text)
        table: Any = document
        for name in path[:-1]:
            table = table[name]
        table[path[-1]] = _inline(value)
        return tomlkit.dumps(document)
    newline = "\r\n" if "\r\n" in text else "\n"
    settings = (f"{key} = {_inline(each).as_string()}" for key, each in value.items())
    added = newline.join([f"[{'.'.join(path)}]", *settings, ""])
    edited = text + newline + added if text else added
    get(edited, path)  # Raises if the file's own layout forbids the table.
    return edited


def remove(text: str, path: Sequence[str]) -> str:
    header = re.compile(rf"\s*\[\s*{re.escape('.'.join(path))}\s*[.\]]")
    kept: list[str] = []
    is_inside = False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            is_inside = bool(header.match(line))
            if is_inside and kept and not kept[-1].strip():
                kept.pop()
        if not is_inside or not line.strip() or line.lstrip().startswith("#"):
            kept.append(line)
    edited = "".join(kept)
    if (
        text.startswith(edited)
        and header.match(text[len(edited) :])
        and not edited.endswith("\n\n")
    ):
        edited = _without_added_line_end(edited, text)
    expected = get(text, [])
    del expected[path[0]][path[1]]
    if {path[0]: {}} | get(edited, []) != expected:
        raise ValueError("Hangar's table is not as it was written, so remove it by hand")
    return edited


def _without_added_line_end(edited: str, text: str) -> str:
    """`put` ends a last line that had no end. With no blank line after it, that is what it did."""
    has_gap = text[len(edited) :].startswith(("\n", "\r\n"))
    return edited if has_gap else edited.removesuffix("\n").removesuffix("\r")


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update(value)
    return table
