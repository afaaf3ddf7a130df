"""Reads sessions, and makes of each what the catalog and the index are to hold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Problem
from ..index.change import IndexChange
from ..index.passages import (
    FOR_INDEX,
    session_passages,
    turn_passages,
)
from ..index.schema import document
from ..model.session import Session
from ..model.transcript import Transcript, total_usage
from ..model.turns import Turn, turns_of
from ..sources.base import StoredSession
from ..system.sqlite import Databases
from .best_copy import BestCopy, read_best
from .details import SessionDetails, details_of
from .exclusions import Exclusions
from .growth import (
    Earlier,
    GrowthMark,
    LastTurn,
    facts_hash,
    grown_details,
    grown_session,
    hash_of_turns,
)
from .log_tail import LogTail
from .lost import log_in_use, why_lost
from .portable import with_paths_unpacked
from .summarise import excluded_session, session_of, without_excerpts


class ReadJob(Struct, frozen=True, array_like=True):
    key: int
    copies: list[StoredSession]
    """With their paths packed, since a job may go to another process."""
    exclusions: Exclusions
    is_pruned: bool
    earlier: Earlier | None


class Summary(Struct, frozen=True, array_like=True):
    session: Session
    blocked: bool
    """Whether its best copy could not be opened, and may be readable later."""
    index_change: IndexChange = IndexChange()
    details: SessionDetails = SessionDetails()
    mark: GrowthMark | None = None


def summarise_all(jobs: Iterable[ReadJob]) -> list[Summary]:
    summaries = []
    with Databases() as databases:
        for job in jobs:
            job = replace(job, copies=with_paths_unpacked(job.copies))
            try:
                summaries.append(_of_growth(job, databases) or _of_whole(job, databases))
            except Exception as error:  # A fault with one session must not hide the others.
                fault = Problem(job.copies[0].path, f"could not be read ({type(error).__name__})")
                nothing = BestCopy(Transcript(problems=(fault,)), job.copies[0], blocked=True)
                summaries.append(Summary(session_of(job.key, job.copies, nothing), blocked=True))
    return summaries


def _of_whole(job: ReadJob, databases: Databases) -> Summary:
    log = _large_log(job)
    best = read_best(job.copies, databases, FOR_INDEX)
    transcript = best.transcript
    folders = filter(None, [transcript.folder, *transcript.later_folders])
    if transcript.is_subagent or job.exclusions.cover(best.copy.root.source, folders):
        return Summary(excluded_session(job.key, best), best.blocked)
    session = session_of(job.key, job.copies, best)
    if job.is_pruned:
        return Summary(without_excerpts(session), best.blocked)
    if session.turns:
        lost = why_lost(log_in_use(job.copies, best.copy), transcript.problems)
        session = replace(session, lost=lost)
    turns, start = list(turns_of(transcript.messages)), GrowthMark(0, 0, 0, 0)
    if job.earlier and len(turns) > (known := job.earlier.mark).settled_turns:
        is_unchanged = hash_of_turns(turns[: known.settled_turns]) == known.settled_hash
        start = known if is_unchanged else start
    documents, mark = _documents_from(job.key, start, turns[start.settled_turns :], bool(log))
    documents += [document(job.key, each) for each in session_passages(session, transcript)]
    if log:
        mark = replace(mark, last_turn=_last_turn(log, transcript, databases))
    return Summary(
        replace(session, passages=start.settled_passages + len(documents)),
        best.blocked,
        IndexChange(documents, start.settled_turns),
        details_of(transcript),
        mark if log else None,
    )


def _of_growth(job: ReadJob, databases: Databases) -> Summary | None:
    """From the end of the log alone. None if the whole session has to be read."""
    earlier = job.earlier
    if earlier is None or (last := earlier.mark.last_turn) is None or not (log := _large_log(job)):
        return None
    if not earlier.mark.settled_turns:
        return None  # Forks are known by the first turn, and that is still growing.
    try:
        tail = log.turns_from(last.log, databases, FOR_INDEX)
    except OSError:
        return None
    if tail is None or tail.unread_records or facts_hash(tail) != last.facts_hash:
        return None
    may_be_mended = earlier.session.lost and len(tail.prompts) == 1
    if may_be_mended or bool(tail.problems) != bool(earlier.session.problems):
        return None  # Whether its program refuses it may have changed.
    tail = replace(tail, folder=earlier.session.folder)
    documents, mark = _documents_from(job.key, earlier.mark, list(turns_of(tail.messages)), True)
    of_tail = session_of(job.key, job.copies, BestCopy(tail, log.copy, blocked=False))
    if of_tail.topic and not (earlier.session.topic or earlier.session.name):
        return None  # A topic must be compared with every prompt, so as to repeat none.
    passages = earlier.session.passages - earlier.mark.last_turn_passages + len(documents)
    return Summary(
        replace(grown_session(earlier.session, last, of_tail), passages=passages),
        False,
        IndexChange(documents, earlier.mark.settled_turns, only_turns=True),
        grown_details(earlier.details, last, details_of(tail)),
        replace(mark, last_turn=_last_turn(log, tail, databases)),
    )


def _documents_from(
    key: int, start: GrowthMark, turns: Sequence[Turn], is_large: bool
) -> tuple[list[str], GrowthMark]:
    """The documents of the turns that follow a mark's settled ones, and the mark after them."""
    documents: list[str] = []
    before_last = 0
    for number, turn in enumerate(turns, start.settled_turns):
        before_last = len(documents)
        documents += [document(key, passage) for passage in turn_passages(number, turn)]
    settled = turns[:-1]
    return documents, GrowthMark(
        start.settled_turns + len(settled),
        hash_of_turns(settled, start.settled_hash) if is_large else 0,
        start.settled_passages + before_last,
        len(documents) - before_last,
    )


def _last_turn(log: LogTail, transcript: Transcript, databases: Databases) -> LastTurn | None:
    """None unless the log's last turn reads the same alone as it did within the transcript."""
    with suppress(OSError):
        mark = log.mark_last_turn()
        tail = mark and log.turns_from(mark, databases, FOR_INDEX)
        if mark and tail and len(tail.prompts) == 1 and not log.has_grown():
            is_same = transcript.messages[-len(tail.messages) :] == tail.messages
            if is_same and transcript.problems == tail.problems and not tail.unread_records:
                edits = len(details_of(tail).edited.splitlines())
                return LastTurn(mark, facts_hash(tail), total_usage(tail.usage), edits)
    return None


def _large_log(job: ReadJob) -> LogTail | None:
    try:
        return LogTail.of(job.copies)
    except OSError:
        return None  # Reading it says why.
