"""What the catalog notes of a large session, so that one more turn costs only that turn."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..model.session import Session
from ..model.transcript import Transcript, Usage, total_usage
from ..model.turns import Turn
from .details import SessionDetails
from .log_tail import LogMark


class LastTurn(Struct, frozen=True, array_like=True):
    """Where a log's last turn begins, and its share of what the catalog holds. It may yet grow."""

    log: LogMark
    facts_hash: int
    """Of the title and the plan as they are read with that turn alone."""
    usage: Usage | None
    edits: int


class GrowthMark(Struct, frozen=True, array_like=True):
    settled_turns: int
    """How many turns came before the last. While they stay the same, so do their passages."""
    settled_hash: int
    settled_passages: int
    last_turn_passages: int
    last_turn: LastTurn | None = None
    """None where the source cannot read the end of a log alone."""


class Earlier(Struct, frozen=True, array_like=True):
    """A large session as the catalog and the index have it now."""

    session: Session
    details: SessionDetails
    mark: GrowthMark


def hash_of_turns(turns: Sequence[Turn], earlier_hash: int = 0) -> int:
    """Chained, so that the hash of more turns follows from that of fewer."""
    for turn in turns:
        earlier_hash = zlib.crc32(msgspec.msgpack.encode(turn), earlier_hash)
    return earlier_hash


def facts_hash(tail: Transcript) -> int:
    facts = (tail.title, tail.plan, [todo.title for todo in tail.todos])
    return zlib.crc32(ascii(facts).encode())


def grown_session(before: Session, replaced: LastTurn, tail: Session) -> Session:
    """The session with `tail` in place of what was its last turn."""
    return replace(
        before,
        version=tail.version,
        live=tail.live,
        updated_at=max(before.updated_at, tail.updated_at),
        model=tail.model or before.model,
        turns=before.turns - 1 + tail.turns,
        usage=total_usage([before.usage, _negative(replaced.usage), tail.usage]),
        commits=tuple(dict.fromkeys([*before.commits, *tail.commits])),
        pull_requests=tuple(dict.fromkeys([*before.pull_requests, *tail.pull_requests])),
        problems=tail.problems,
    )


def grown_details(
    before: SessionDetails, replaced: LastTurn, tail: SessionDetails
) -> SessionDetails:
    edited = before.edited.splitlines()
    touched = dict.fromkeys([*before.touched.splitlines(), *tail.touched.splitlines()])
    return SessionDetails(
        "\n".join(touched),
        "\n".join([*edited[: len(edited) - replaced.edits], *tail.edited.splitlines()]),
        sorted({*before.quarter_hours, *tail.quarter_hours}),
    )


def _negative(usage: Usage | None) -> Usage | None:
    if usage is None:
        return None
    read, written, credits = usage.input_tokens, usage.output_tokens, usage.credits
    return Usage(read and -read, written and -written, credits and -credits)
