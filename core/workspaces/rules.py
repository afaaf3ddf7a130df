"""Rules by which sessions belong to a workspace without being filed one by one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from msgspec import Struct

from ..model.session import Session
from ..system.globs import FolderGlob, longest_literal
from ..system.paths import comparable

RuleKind = Literal["folder", "repo", "branch"]
RULE_KINDS: tuple[RuleKind, ...] = ("folder", "repo", "branch")


class Rule(Struct, frozen=True):
    kind: RuleKind
    glob: str
    workspace_id: int = 0

    def __str__(self) -> str:
        return f"{self.kind} {self.glob}"


class RuleBook:
    """Finds the rules that match a session. Sessions share few places, so each is judged once."""

    def __init__(self, rules: Iterable[Rule], home: Path, former_homes: Sequence[str] = ()) -> None:
        homes = [home, *map(Path, former_homes)]
        self._tests = [
            (rule, *_test_for(rule, each))
            for rule in rules
            for each in (homes if rule.glob.startswith("~") else [home])
        ]
        self._matching = cache(self._judge)

    def matching(self, session: Session) -> tuple[Rule, ...]:
        if not self._tests:
            return ()
        rules = (
            self._matching("folder", session.folder)
            + self._matching("repo", session.repository)
            + self._matching("branch", session.branch)
        )
        for folder in session.later_folders:
            rules += self._matching("folder", folder)
        return rules

    def _judge(self, kind: RuleKind, value: str | None) -> tuple[Rule, ...]:
        if not value:
            return ()
        lowered = (comparable(value) if kind == "folder" else value).lower()
        return tuple(
            rule
            for rule, literal, test in self._tests
            if rule.kind == kind and literal in lowered and test(value)
        )


@lru_cache(maxsize=4)
def rule_book(rules: tuple[Rule, ...], home: Path, former_homes: tuple[str, ...]) -> RuleBook:
    return RuleBook(rules, home, former_homes)


def matched_by(
    rules: Iterable[Rule], sessions: Iterable[Session], home: Path, former_homes: Sequence[str] = ()
) -> list[Session]:
    return list(filter(RuleBook(rules, home, former_homes).matching, sessions))


def _test_for(rule: Rule, home: Path) -> tuple[str, Callable[[str], bool]]:
    """Text that any match must have, which rules most out at a glance, and the full test."""
    if rule.kind == "folder":
        glob = FolderGlob(rule.glob, home)
        return longest_literal("/".join(glob.parts)).lower(), glob.matches
    literal = longest_literal(rule.glob).lower()
    if rule.kind == "repo":  # Hosts ignore case in these names; git does not in a branch's.
        return literal, lambda name: fnmatchcase(name.lower(), rule.glob.lower())
    return literal, lambda name: fnmatchcase(name, rule.glob)
