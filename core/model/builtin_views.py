"""The lists of sessions that Hangar offers beside the user's workspaces."""

from __future__ import annotations

from enum import Enum


class BuiltinView(Enum):
    """Each value is the view's name, which no new workspace may take."""

    ALL = "All"
    ACTIVE = "Active"
    UNASSIGNED = "Unassigned"
    MISSING = "Missing"
    LOST = "Lost"
    ARCHIVED = "Archived"
    HERE = "This folder"
