"""Listing the sessions in an OpenCode database, with a version that changes when one does."""

from __future__ import annotations

import re
from collections import defaultdict

from ...errors import Problem
from ...system.sqlite import Database
from ...text.cleaning import counted
from ..base import RootScan, StoredKind
from ..parsing.values import as_text

_SESSION_TABLES = ("session", "session_v2")
_CONTENT_TABLES = ("message", "part", "session_message", "session_part")
_LATER_TABLE = re.compile(r"(?:session|(?:session_)?(?:message|part))_?v?\d+")
_COLUMNS = ("id", "parent_id", "time_updated", "title", "directory", "revert")
_EXACT_SUM_RANGE = 1_000_000_007
"""SQLite sums in floating point, which would lose a millisecond among thousands of whole times."""


def add_rows(path: str, root_scan: RootScan) -> None:
    with Database(path) as database:
        sessions = [row for table in _SESSION_TABLES for row in database.select(table, _COLUMNS)]
        contents = {table: _versions(database, table) for table in _CONTENT_TABLES}
        unread = _unread_tables(database)
    versions: dict[str, list[object]] = defaultdict(list)
    for session_id, parent_id, *facts in sessions:
        # A sub-agent is shown inside its parent, which changes when it does.
        owner = as_text(parent_id) or as_text(session_id)
        versions[owner] += [facts, *(each.get(session_id) for each in contents.values())]
    listed = (as_text(session_id) for session_id, parent_id, *_ in sessions if not parent_id)
    for session_id in filter(None, dict.fromkeys(listed)):
        root_scan.add_row(session_id, StoredKind.LOG, path, str(versions[session_id]))
    if not sessions:
        unread += [
            f"table {table} has rows of {counted(len(rows), 'session')}, but none is listed"
            for table, rows in contents.items()
            if rows
        ]
    root_scan.unread += [Problem(path, cause) for cause in unread]


def _versions(database: Database, table: str) -> dict[object, tuple[object, ...]]:
    """For each session, figures that change when one of its rows is added, removed or edited."""
    columns = database.columns(table)
    if not columns.issuperset(("session_id", "data")):
        return {}
    edits = f"time_updated % {_EXACT_SUM_RANGE}" if "time_updated" in columns else "length(data)"
    rows = database.query(f"SELECT session_id, count(*), total({edits}) FROM {table} GROUP BY 1")
    return {row[0]: row[1:] for row in rows}


def _unread_tables(database: Database) -> list[str]:
    """What suggests that the history has moved to tables that Hangar does not know."""
    names = [
        name for (name,) in database.query("SELECT name FROM sqlite_master WHERE type = 'table'")
    ]
    causes = []
    for name in filter(_LATER_TABLE.fullmatch, names):
        if name not in _SESSION_TABLES:
            ((rows,),) = database.query(f"SELECT count(*) FROM {name}")
            if rows:
                causes.append(f"table {name} has {counted(rows, 'row')} of an unknown kind")
    if names and not causes and set(names).isdisjoint(_SESSION_TABLES):
        causes.append(f"it has {counted(len(names), 'table')}, but no known table of sessions")
    return causes
