"""Decides, turn by turn, between a session's original and its kept copy.

The original wins wherever it is whole, and wherever the user undid turns. The copy supplies
whatever else the original has lost.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from ..model.transcript import Transcript, Usage
from ..sources.registry import SOURCES
from .kept_format import KeptContent
from .kept_turns import ComparedTurn, covers_released, matching_turns, restored, split_into_turns


def reconciled(original: Transcript, kept: KeptContent, source: str) -> Transcript:
    """The original itself, unless it has lost something. Then both, with any later turns."""
    copy = kept.transcript
    new_turns, kept_turns = split_into_turns(original.messages), split_into_turns(copy.messages)
    is_newer = (original.updated_at or 0) > (copy.updated_at or 0)
    is_intact = bool(original.prompts) and not original.problems
    # These programs undo and retry turns without a trace, so a whole log that went on is believed.
    is_believed = (
        is_intact
        and is_newer
        and original.created_at == copy.created_at
        and source in SOURCES
        and SOURCES[source].rewinds
    )
    known_until = max(copy.updated_at or 0, copy.rewound_at or 0)
    stretches = list(_stretches(new_turns, kept_turns, known_until))
    turns: list[ComparedTurn] = []
    is_whole = True
    for number, (new, old) in enumerate(stretches, 1):
        if is_intact:
            following = stretches[number][0][0] if number < len(stretches) else None
            old = old[:1] + [
                turn
                for turn in old[1:]
                if turn.at in kept.rescued
                or not (is_believed or _was_undone(turn, following, original, copy))
            ]
        is_last = number == len(stretches)
        if kept.is_from_release and covers_released(new, old, known_until, is_intact, is_last):
            old = old[:1] if old[0].has_details else new[:1]
        later = [turn for turn in new[1:] if turn.is_after(known_until)]
        # Copilot's store outlives its log, and still has the turns that were undone.
        has_undone = bool(copy.rewound_at) and not original.rewound_at and later != new[1:]
        first = restored(new[0], old[0], is_believed, is_complete=len(old) > 1)
        if first is new[0] and len(old) == 1 and not has_undone:
            turns += new
        else:
            is_whole = False
            turns += [first, *old[1:], *later]
    return original if is_whole else _combined(original, copy, turns)


def with_lost_facts(transcript: Transcript, copy: Transcript) -> Transcript:
    """The transcript with the copy's plan, todos and such, which lie in files that can go first."""
    return replace(
        transcript,
        plan=transcript.plan or copy.plan,
        todos=transcript.todos or copy.todos,
        commits=tuple(dict.fromkeys(copy.commits + transcript.commits)),
        pull_requests=tuple(dict.fromkeys(copy.pull_requests + transcript.pull_requests)),
        checkpoints=transcript.checkpoints or copy.checkpoints,
        usage=transcript.usage or copy.usage,
    )


def _stretches(
    new: Sequence[ComparedTurn], kept: Sequence[ComparedTurn], known_until: float
) -> Iterator[tuple[list[ComparedTurn], list[ComparedTurn]]]:
    """Each turn that both have, with the turns after it that only the one or the other has.

    The first of each list is that shared turn. At the very start it is an empty one.
    """
    new, kept = [ComparedTurn(), *new], [ComparedTurn(), *kept]
    shared = [(0, 0), *((a + 1, b + 1) for a, b in matching_turns(new[1:], kept[1:], known_until))]
    ends = [*shared[1:], (len(new), len(kept))]
    for (new_start, kept_start), (new_end, kept_end) in zip(shared, ends, strict=True):
        yield list(new[new_start:new_end]), list(kept[kept_start:kept_end])


def _was_undone(
    turn: ComparedTurn, following: ComparedTurn | None, original: Transcript, copy: Transcript
) -> bool:
    """Whether a kept turn is gone by a rewind, which takes all that was said after some prompt.

    `following` is the next kept turn that the original still has.
    """
    rewound_at = original.rewound_at
    if not rewound_at or rewound_at <= (copy.rewound_at or 0) or turn.is_after(rewound_at):
        return False
    return following is None or (following.at or 0) >= rewound_at


def _combined(original: Transcript, copy: Transcript, turns: Sequence[ComparedTurn]) -> Transcript:
    is_newer = bool(original.prompts) and (original.updated_at or 0) > (copy.updated_at or 0)
    facts = with_lost_facts(original, copy) if is_newer else with_lost_facts(copy, original)
    return replace(
        copy,
        messages=tuple(chain.from_iterable(turn.messages for turn in turns)),
        title=copy.title or original.title,
        updated_at=facts.updated_at,
        later_folders=facts.later_folders or copy.later_folders,
        checkpoints=tuple(dict.fromkeys(copy.checkpoints + original.checkpoints)),
        plan=facts.plan,
        todos=facts.todos,
        commits=facts.commits,
        pull_requests=facts.pull_requests,
        usage=_fuller_usage(original.usage, copy.usage, turns),
        rewound_at=max(original.rewound_at or 0, copy.rewound_at or 0) or None,
    )


def _fuller_usage(
    new: Sequence[Usage], kept: Sequence[Usage], turns: Sequence[ComparedTurn]
) -> tuple[Usage, ...]:
    """For each turn, the usage of whichever side recorded more of it."""
    starts = sorted(turn.at for turn in turns if turn.at)
    sides: dict[int, tuple[list[Usage], list[Usage]]] = defaultdict(lambda: ([], []))
    for side, usages in enumerate((kept, new)):
        for usage in usages:
            sides[bisect_right(starts, usage.at or 0)][side].append(usage)

    def tokens(usages: list[Usage]) -> tuple[int, int]:
        return sum(each.input_tokens or 0 for each in usages), len(usages)

    return tuple(usage for turn in sorted(sides) for usage in max(sides[turn], key=tokens))
