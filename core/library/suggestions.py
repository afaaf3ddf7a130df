"""Proposes workspaces from repository owners and folders, and guesses where a session belongs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ..model.builtin_views import BuiltinView
from ..model.session import Session
from ..system.globs import literal_glob
from ..system.paths import comparable, is_inside
from ..text.cleaning import counted, fold, last_segment
from ..workspaces.rules import Rule, RuleBook
from ..workspaces.snapshot import is_reserved, name_key
from .library import Library

_MOST_SUGGESTIONS = 12
_FEWEST_SESSIONS = 2
_SAYS_NOTHING = frozenset(
    "code desktop dev development documents downloads git github home mnt opt projects repos "
    "repositories source sources src tmp users var work workspace workspaces".split()
)


class Suggestion(Struct, frozen=True):
    name: str
    rules: tuple[Rule, ...]
    summary: str
    """What it would hold, such as "87 sessions in 4 repositories"."""
    count: int


def suggest(library: Library, home: Path) -> list[Suggestion]:
    """Workspaces for the sessions that are in none yet, largest first."""
    loose = library.listed(BuiltinView.UNASSIGNED)
    proposals: dict[str, tuple[str, dict[Rule, None]]] = {}
    for name, rule in [*_by_owner(loose), *_by_folder(loose, home)]:
        proposals.setdefault(name_key(name), (name, {}))[1][rule] = None
    named = list(proposals.values())
    numbered = [
        Rule(rule.kind, rule.glob, n) for n, (_, rules) in enumerate(named) for rule in rules
    ]
    book = RuleBook(numbered, home)
    members: list[list[Session]] = [[] for _ in named]
    for session in loose:
        for number in {rule.workspace_id for rule in book.matching(session)}:
            members[number].append(session)
    found = [
        Suggestion(name, tuple(rules), _summary(sessions), len(sessions))
        for (name, rules), sessions in zip(named, members, strict=True)
        if len(sessions) >= _FEWEST_SESSIONS and not is_reserved(name)
    ]
    return sorted(found, key=lambda each: (-each.count, each.name))[:_MOST_SUGGESTIONS]


def likeliest_first(library: Library, sessions: Sequence[Session]) -> list[str]:
    """The workspaces' names, by how much these sessions are like their members."""
    folders = {comparable(each.folder) for each in sessions if each.folder}
    repositories = {each.repository for each in sessions if each.repository}
    owners = {_owner(each) for each in sessions} - {""}
    places = fold(" ".join([*folders, *repositories]))
    already = set.intersection(*(set(each.workspaces) for each in sessions))
    scores = {}
    for workspace in library.active_workspaces:
        members = library.members(workspace)
        same_place = sum(
            each.repository in repositories or (each.folder and comparable(each.folder)) in folders
            for each in members
        )
        same_owner = sum(_owner(member) in owners for member in members)
        is_named = fold(workspace.name) in places
        scores[workspace.name] = (workspace.name not in already, same_place, is_named, same_owner)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _owner(session: Session) -> str:
    return (session.repository or "").rpartition("/")[0]


def _by_owner(sessions: Sequence[Session]) -> list[tuple[str, Rule]]:
    owners = {owner.lower(): owner for owner in map(_owner, sessions) if owner}
    return [(owner, Rule("repo", f"{literal_glob(owner)}/*")) for owner in owners.values()]


def _by_folder(sessions: Sequence[Session], home: Path) -> list[tuple[str, Rule]]:
    """Names and rules for the sessions with no repository, as most of VS Code's are."""
    places = {(comparable(each.folder), _owner(each)) for each in sessions if each.folder}
    spellings = {comparable(s.folder): s.folder.rstrip("/\\") for s in sessions if s.folder}
    owners = {folder: owner for folder, owner in sorted(places) if owner}
    folders = sorted({folder for folder, _ in places})
    stems = Counter((folder.rpartition("/")[0], _stem(folder)) for folder in folders)
    found = []
    for folder in sorted({folder for folder, owner in places if not owner}):
        if _is_general(folder, home):
            continue
        parent, stem = folder.rpartition("/")[0], _stem(folder)
        # Names and rules are spelled as the user would, and not as folders are compared.
        spelled = spellings[folder]
        name = last_segment(spelled)
        above = spelled.removesuffix(name)
        if folder in owners:
            found.append((owners[folder], Rule("folder", literal_glob(spelled))))
        elif not _is_general(parent, home):
            found.append((last_segment(above), Rule("folder", literal_glob(above[:-1]))))
        elif stem and stems[parent, stem] > 1:
            begun = name[: len(stem)]
            found.append((begun[:-1], Rule("folder", literal_glob(above + begun) + "*")))
        else:
            found.append((name, Rule("folder", literal_glob(spelled))))
    return found


def _stem(folder: str) -> str:
    """The first word of a folder's name, with its separator: "contoso-" of contoso-api."""
    stem = re.match(r"[^\W_]{3,}[-_.]", folder.rpartition("/")[2])
    return stem[0] if stem else ""


def _is_general(folder: str, home: Path) -> bool:
    """Whether it holds all sorts of projects, so that a rule for it would take in everything."""
    is_a_home = re.fullmatch(r"(/mnt/\w)?(/(home|users)/[^/]+)?", folder, re.IGNORECASE)
    name = folder.rpartition("/")[2].lower()
    return bool(is_a_home) or name in _SAYS_NOTHING or is_inside(str(home), folder)


def _summary(sessions: Sequence[Session]) -> str:
    repositories = len({each.repository for each in sessions if each.repository})
    places = f"{repositories} {'repository' if repositories == 1 else 'repositories'}"
    if not repositories:
        places = counted(len({comparable(each.folder or "") for each in sessions}), "folder")
    return f"{counted(len(sessions), 'session')} in {places}"
