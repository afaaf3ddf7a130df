"""The to-do lists that agents write through their tools."""

from __future__ import annotations

from typing import Any

from ...model.transcript import Todo, TodoStatus
from .values import as_dict, as_list, as_text

_STATUSES: dict[str, TodoStatus] = {
    "in_progress": "in_progress",
    "completed": "done",
    "blocked": "blocked",
}
_TITLE_FIELDS = ("content", "subject", "step", "description")


def todos_in(entries: Any) -> tuple[Todo, ...]:
    """The entries of a list, without those that the agent has given up."""
    todos = []
    for entry in map(as_dict, as_list(entries)):
        title = next(filter(None, (as_text(entry.get(name)) for name in _TITLE_FIELDS)), "")
        status = as_text(entry.get("status"))
        if title and status not in ("cancelled", "deleted"):
            todos.append(Todo(title, _STATUSES.get(status, "pending")))
    return tuple(todos)
