"""What each `name:value` of a query asks of a session."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from ..catalog.catalog import Catalog
from ..library.library import Library
from ..model.session import Session
from ..sources.registry import SOURCES
from ..system.globs import FolderGlob, anchored
from ..system.paths import comparable
from ..text.cleaning import fold
from .dates import parse_moment, parse_period
from .query import Filter, QueryError

Test = Callable[[Session], bool]

STATES: dict[str, Test] = {
    "live": lambda session: session.live,
    "missing": lambda session: session.state == "missing",
    "lost": lambda session: bool(session.lost),
    "kept": lambda session: session.state == "kept",
    "unassigned": lambda session: not session.workspaces,
    "unreachable": lambda session: session.state == "unreachable",
    "pinned": lambda session: session.pinned,
    "archived": lambda session: session.archived,
    "waiting": lambda session: session.activity == "waiting",
    "working": lambda session: session.activity == "working",
    "idle": lambda session: session.activity == "idle",
    "interrupted": lambda session: session.activity == "interrupted",
}
FIELDS = {"repo": "repository", "branch": "branch", "model": "model", "dir": "folder"}
_ONE_PER_SESSION = ("source", *FIELDS)


class Filters:
    def __init__(self, library: Library, home: Path, catalog: Catalog) -> None:
        self._library, self._home, self._catalog = library, home, catalog

    def apply(self, filters: Sequence[Filter], among: Sequence[Session]) -> Sequence[Session]:
        """The sessions for which every filter holds. `repo:a repo:b` can only mean either."""
        groups: dict[object, list[Test]] = {}
        for each in filters:
            is_choice = each.name in _ONE_PER_SESSION and not (each.negated or each.others)
            tests = groups.setdefault(each.name if is_choice else each, [])
            for option in (each, *each.others):
                test = self._test(option.name, option.value)
                tests.append(_opposite(test) if option.negated else test)
        for tests in groups.values():
            among = list(filter(tests[0] if len(tests) == 1 else _either(tests), among))
        return among

    def _test(self, name: str, value: str) -> Test:
        if name in FIELDS:
            matches = cache(self._folder_test(value) if name == "dir" else _text_test(value))
            return lambda session: bool(text := getattr(session, FIELDS[name])) and matches(text)
        if name in ("since", "before"):
            moment = parse_moment(value, datetime.now())
            return lambda session: (session.updated_at >= moment) == (name == "since")
        if name == "on":
            return self._period_test(value)
        if name == "source":
            sources = _choices(name, value, SOURCES, {s.source for s in self._library.sessions})
            return lambda session: session.source in sources
        if name == "is":
            return _either([STATES[state] for state in _choices(name, value, STATES)])
        if name == "in":
            names = self._library.workspace_names(value)
            return lambda session: not names.isdisjoint(session.workspaces)
        keys = self._touching(value)
        return lambda session: session.key in keys

    def _period_test(self, value: str) -> Test:
        period = parse_period(value, datetime.now())
        active = self._catalog.keys_active(period.start, period.end)
        return lambda each: each.key in active or period.start <= each.updated_at < period.end

    def _folder_test(self, value: str) -> Callable[[str], bool]:
        value = anchored(value)
        if value.startswith("~") or comparable(value).startswith("/") or _is_glob(value):
            return FolderGlob(value, self._home).matches
        return lambda folder: fold(value).replace("\\", "/") in fold(comparable(folder))

    def _touching(self, value: str) -> set[int]:
        if value.startswith(("~/", "~\\")):
            value = f"{self._home}{value[1:]}"
        wanted = comparable(value.removeprefix("./")).lower()
        if not _is_glob(wanted):
            return {key for key, paths in self._catalog.touched_files() if wanted in paths.lower()}
        matches = cache(lambda path: fnmatchcase(path.lower(), f"*{wanted}"))
        return {
            key
            for key, paths in self._catalog.touched_files()
            if any(map(matches, paths.split("\n")))
        }


def _text_test(value: str) -> Callable[[str], bool]:
    wanted = fold(value)
    if _is_glob(wanted):
        return lambda text: fnmatchcase(fold(text), wanted)
    return lambda text: wanted in fold(text)


def _is_glob(value: str) -> bool:
    return "*" in value or "?" in value


def _choices(name: str, value: str, known: Iterable[str], in_use: Iterable[str] = ()) -> list[str]:
    """The known values that start with this one, which may be half typed."""
    if chosen := [each for each in known if each.startswith(value.lower())]:
        return chosen
    raise QueryError(f'{name}: takes {", ".join(sorted(in_use) or known)}, and not "{value}".')


def _either(tests: list[Test]) -> Test:
    return lambda session: any(test(session) for test in tests)


def _opposite(test: Test) -> Test:
    return lambda session: not test(session)
