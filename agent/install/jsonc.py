"""Edits one member of a JSON document with comments, leaving every other byte as it is."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

_TOKEN = re.compile(
    r'(?:[\s\ufeff]++|//[^\n]*+|/\*.*?\*/)*+("(?:[^"\\\n]|\\.)*+"|[{}\[\],:]|[\w.+-]++|.|\Z)',
    re.DOTALL,
)


@dataclass
class _Node:
    start: int
    end: int
    value: Any
    members: dict[str, _Member] = field(default_factory=dict)


@dataclass
class _Member:
    start: int
    node: _Node
    comma_before: int | None
    comma_after: int | None


def get(text: str, path: Sequence[str]) -> Any:
    """The value at a path, or None. Like the other functions, raises ValueError for bad JSON."""
    node, depth = _descend(text, path)
    return node.value if depth == len(path) else None


def is_blank(text: str) -> bool:
    """Whether it has no value at all, though it may have comments."""
    return not next(_TOKEN.finditer(text))[1]


def is_bare(text: str, path: Sequence[str]) -> bool:
    """Whether there is an object at the path with nothing in it, not even a comment."""
    node, depth = _descend(text, path)
    return depth == len(path) and "".join(text[node.start : node.end].split()) == "{}"


def put(text: str, path: Sequence[str], value: Any) -> str:
    node, depth = _descend(text, path)
    if depth == len(path):
        return text[: node.start] + _encode(value) + text[node.end :]
    for name in reversed(path[depth + 1 :]):
        value = {name: value}
    # At the front, where no comma has to be added to a line of the user's.
    inside = node.start + 1
    gap = _gap_for_new_member(text, node)
    comma = "," if node.members else ""
    return f"{text[:inside]}{gap}{_encode(path[depth])}: {_encode(value)}{comma}{text[inside:]}"


def remove(text: str, path: Sequence[str]) -> str:
    """Undoes `put` exactly."""
    parent, depth = _descend(text, path[:-1])
    member = parent.members.get(path[-1]) if depth == len(path) - 1 else None
    if member is None:
        return text
    start = len(text[: member.start].rstrip())
    if "//" in text[text.rfind("\n", 0, start) + 1 : start] and start != parent.start + 1:
        start = member.start  # That line end may close a comment.
    comma = member.comma_before if member.comma_after is None else member.comma_after
    cuts = [(start, member.node.end), *([] if comma is None else [(comma, comma + 1)])]
    for first, after in sorted(cuts, reverse=True):
        text = text[:first] + text[after:]
    return text


def _encode(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _gap_for_new_member(text: str, node: _Node) -> str:
    """A new line with the members' indentation, unless the object is on one line."""
    first = next(iter(node.members.values()), None)
    before = text[node.start : first.start if first else node.end - 1]
    if "\n" not in before:
        return ""
    indent = re.match(r"[ \t]*", before.rpartition("\n")[2])
    newline = "\r\n" if "\r\n" in before else "\n"
    return newline + (indent[0] if indent else "") + ("" if first else "  ")


def _descend(text: str, path: Sequence[str]) -> tuple[_Node, int]:
    """The deepest node that exists along a path, and how many of its names led there."""
    node = _Parser(text).document()
    for depth, name in enumerate(path):
        if not isinstance(node.value, dict):
            where = f'"{path[depth - 1]}"' if depth else "the top level"
            raise ValueError(f"{where} is not an object")
        if name not in node.members:
            return node, depth
        node = node.members[name].node
    return node, len(path)


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(text)
        self._token = next(self._tokens)

    def document(self) -> _Node:
        try:
            node = self._value()
        except RecursionError as error:
            raise ValueError("nested too deeply") from error
        if self._token[1]:
            raise self._unexpected()
        return node

    def _take(self, expected: str | None = None) -> re.Match[str]:
        if not self._token[1] or expected not in (None, self._token[1]):
            raise self._unexpected()
        taken, self._token = self._token, next(self._tokens)
        return taken

    def _value(self) -> _Node:
        if self._token[1] == "{":
            return self._object()
        if self._token[1] == "[":
            start, items = self._take().start(1), []
            while self._token[1] != "]":
                items.append(self._value().value)
                self._separator("]")
            return _Node(start, self._take().end(1), items)
        try:
            value = json.loads(self._token[1])
        except ValueError:
            raise self._unexpected() from None
        return _Node(*self._take().span(1), value)

    def _object(self) -> _Node:
        start, comma = self._take().start(1), None
        members: dict[str, _Member] = {}
        while self._token[1] != "}":
            if not self._token[1].startswith('"'):
                raise self._unexpected()
            name = self._value()
            self._take(":")
            member = members[name.value] = _Member(name.start, self._value(), comma, None)
            comma = member.comma_after = self._separator("}")
        value = {name: member.node.value for name, member in members.items()}
        return _Node(start, self._take().end(1), value, members)

    def _separator(self, closing: str) -> int | None:
        return None if self._token[1] == closing else self._take(",").start(1)

    def _unexpected(self) -> ValueError:
        line = self._text.count("\n", 0, self._token.start(1)) + 1
        return ValueError(f"not valid JSON at line {line}")
