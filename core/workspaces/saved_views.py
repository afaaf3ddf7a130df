"""Queries that the user has saved under a name."""

from __future__ import annotations

import re

from ..errors import HangarError
from ..text.cleaning import one_line, sanitise
from .changes import Editor
from .lookup import refuse_reserved_name
from .snapshot import MAX_NAME_LENGTH, name_key, tidy_name

_WORKSPACE_FILTER = re.compile(r'(?<!\S)(-?(?:in|workspace):)("[^"]*"|\S+)')


def save_view(editor: Editor, name: str, query: str) -> str:
    """Returns the name as stored."""
    name, query = tidy_name(name), one_line(sanitise(query))
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise HangarError(f"A view needs a name, of at most {MAX_NAME_LENGTH} characters.")
    if not query:
        raise HangarError("A view needs a query.")
    refuse_reserved_name(name)
    if not editor.add("saved_views", name_key=name_key(name), name=name, query=query):
        raise HangarError(f'A view named "{name}" already exists.')
    return name


def follow_workspace(editor: Editor, name: str, new_name: str) -> None:
    """Make the views that name a workspace use its new name."""
    for row in editor.rows("saved_views"):
        query = follow_name(row["query"], name, new_name)
        if query != row["query"]:
            editor.remove("saved_views", name_key=row["name_key"])
            editor.add("saved_views", **row | {"query": query})


def follow_name(query: str, name: str, new_name: str) -> str:
    def renamed(found: re.Match[str]) -> str:
        is_named = name_key(found[2].strip('"')) == name_key(name)
        return workspace_filter(new_name, found[1]) if is_named else found[0]

    return _WORKSPACE_FILTER.sub(renamed, query)


def workspace_filter(name: str, prefix: str = "in:") -> str:
    """How a query names a workspace. It cannot hold a quote, but takes the start of a name."""
    start = name.partition('"')[0].strip() or name
    return f'{prefix}"{start}"' if " " in start else prefix + start
