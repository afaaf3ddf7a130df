"""Compares one turn of a session's original with the same turn in its kept copy."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..model.transcript import Message, Part, Question, Speech, Thinking, ToolCall
from ..sources.parsing.injected import typed_text

_CLOCK_SLACK_SECONDS = 5
"""Copilot's store dates a turn a moment later than its log does."""
_LEAST_SHARE_OF_WORDS = 0.8


class ComparedTurn(Struct, frozen=True):
    """A prompt and its reply. Either can be missing."""

    prompt: Message | None = None
    reply: Message | None = None

    @property
    def messages(self) -> list[Message]:
        return [each for each in (self.prompt, self.reply) if each]

    @property
    def at(self) -> float | None:
        return next((each.at for each in self.messages), None)

    @property
    def text(self) -> str:
        return self.prompt.content if self.prompt else ""

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.reply.parts if self.reply else ()

    @property
    def calls(self) -> list[ToolCall]:
        return self.reply.tool_calls if self.reply else []

    @property
    def has_details(self) -> bool:
        """Whether it has output or diffs that the first release would not have kept."""
        return any(call.diff or (call.output and call.outcome != "failed") for call in self.calls)

    def is_after(self, time: float) -> bool:
        return (self.at or 0) > time


def split_into_turns(messages: Iterable[Message]) -> list[ComparedTurn]:
    turns: list[ComparedTurn] = []
    for message in messages:
        if message.role == "user":
            turns.append(ComparedTurn(message))
        elif turns and not turns[-1].reply:
            turns[-1] = ComparedTurn(turns[-1].prompt, message)
        else:
            turns.append(ComparedTurn(None, message))
    return turns


def matching_turns(
    new: Sequence[ComparedTurn], kept: Sequence[ComparedTurn], known_until: float
) -> Iterator[tuple[int, int]]:
    """The places of each turn that both have, in order.

    A turn is known by its time where no other shares that, and otherwise by its prompt.
    """
    new_times, kept_times = _unique_times(new), _unique_times(kept)
    by_text: dict[str, deque[int]] = defaultdict(deque)
    for place, turn in enumerate(new):
        is_known_by_time = turn.at in new_times and turn.at in kept_times
        if not is_known_by_time and not turn.is_after(known_until + _CLOCK_SLACK_SECONDS):
            by_text[turn.text].append(place)
    next_place = 0
    for kept_place, turn in enumerate(kept):
        is_known_by_time = turn.at in new_times and turn.at in kept_times
        places = deque([new_times[turn.at]]) if is_known_by_time else by_text[turn.text]
        while places and places[0] < next_place:
            places.popleft()
        if places:
            yield places[0], kept_place
            next_place = places[0] + 1


def restored(
    new: ComparedTurn, kept: ComparedTurn, is_believed: bool, is_complete: bool
) -> ComparedTurn:
    """The new turn itself, unless it lacks something that the kept one has.

    A believed turn may have been answered anew, so only its calls can lack anything. A complete
    kept turn was followed by one that is lost, whose reply may now pass for more of this one.
    """
    if is_complete:
        return kept
    prompt = new.prompt if is_believed or new.text == kept.text else kept.prompt
    if is_believed or _says_as_much(new, kept):
        reply = new.reply and _with_kept_details(new.reply, kept.calls)
    elif new.reply and kept.reply and (new.reply.at or 0) > (kept.reply.at or 0):
        known = set(map(_identity, kept.parts))
        later = tuple(part for part in new.parts if _identity(part) not in known)
        reply = replace(new.reply, parts=kept.parts + later)
    else:
        reply = kept.reply
    return new if prompt is new.prompt and reply is new.reply else ComparedTurn(prompt, reply)


def covers_released(
    new: Sequence[ComparedTurn],
    released: Sequence[ComparedTurn],
    known_until: float,
    is_intact: bool,
    is_last: bool,
) -> bool:
    """Whether some turns hold what the first release read from the same stretch of a log.

    Its readers worded, split and counted things otherwise, so the texts need not be equal.
    """
    new = [new[0], *(turn for turn in new[1:] if not turn.is_after(known_until))]
    if is_intact and len(released) == 1 and not is_last and any(turn.reply for turn in new):
        return True  # Damage that leaves no trace is a cut, which takes the end.
    if len(released) > len(new) and not is_intact:
        return False
    last, ended_at = released[-1], _end_of(new)
    lost_last_prompt = is_last and len(released) > len(new) and not last.reply
    if lost_last_prompt and typed_text(last.text) and (last.at or ended_at) >= ended_at:
        return False
    # Some calls were counted twice then, and some are questions now.
    distinct_calls = {(call.name, call.doing) for turn in released for call in turn.calls}
    steps = [part for turn in new for part in turn.parts if isinstance(part, ToolCall | Question)]
    if len(steps) < len(distinct_calls):
        return False
    if is_intact and ended_at >= _end_of(released) > (last.at or ended_at):
        return True  # It reaches as far in time.
    return _has_words_of(new, released, _LEAST_SHARE_OF_WORDS if is_intact else 1)


def _end_of(turns: Iterable[ComparedTurn]) -> float:
    return max((each.at or 0 for turn in turns for each in turn.messages), default=0)


def _has_words_of(
    new: Sequence[ComparedTurn], released: Sequence[ComparedTurn], least_share: float
) -> bool:
    """Whether the new replies have a share of the words of each old one, and of its last line."""
    left = Counter(word for turn in new for word in _words(turn))
    for turn in released:
        words = Counter(_words(turn))
        last_line = Counter(_said(turn.parts, Speech).rpartition("\n")[2].split())
        for wanted in (words, last_line):
            if (wanted & left).total() < least_share * wanted.total():
                return False
        left -= words
    return True


def _unique_times(turns: Sequence[ComparedTurn]) -> dict[float | None, int]:
    """The place of each prompt that has a time of its own."""
    counts = Counter(turn.at for turn in turns if turn.prompt)
    return {
        turn.at: place
        for place, turn in enumerate(turns)
        if turn.prompt and turn.at and counts[turn.at] == 1
    }


def _words(turn: ComparedTurn) -> list[str]:
    return f"{turn.reply.content} {turn.reply.error}".split() if turn.reply else []


def _said(parts: Iterable[Part], kind: type[Speech | Thinking]) -> str:
    return "\n\n".join(part.text for part in parts if isinstance(part, kind)).strip()


def _says_as_much(new: ComparedTurn, kept: ComparedTurn) -> bool:
    def replies(turn: ComparedTurn) -> int:
        return sum(1 for part in turn.parts if isinstance(part, Question) and part.reply)

    return (
        _said(new.parts, Speech).startswith(_said(kept.parts, Speech))
        and len(_said(new.parts, Thinking)) >= len(_said(kept.parts, Thinking))
        and len(new.calls) >= len(kept.calls)
        and replies(new) >= replies(kept)
    )


def _identity(part: Part) -> object:
    """What stays the same about a part, whether or not a log has its ending."""
    if isinstance(part, ToolCall):
        return part.name, part.doing
    return part.asked if isinstance(part, Question) else part


def _with_kept_details(reply: Message, kept_calls: Sequence[ToolCall]) -> Message:
    """The reply itself, unless some of its calls have lost their endings, output or diffs."""
    calls = _fuller_calls(reply.tool_calls, kept_calls)
    if calls == reply.tool_calls:
        return reply
    fuller = iter(calls)
    parts = (next(fuller) if isinstance(part, ToolCall) else part for part in reply.parts)
    return replace(reply, parts=tuple(parts))


def _fuller_calls(new: Sequence[ToolCall], kept: Sequence[ToolCall]) -> list[ToolCall]:
    return [*map(_fuller_call, new, kept), *new[len(kept) :]]


def _fuller_call(new: ToolCall, kept: ToolCall) -> ToolCall:
    if new == kept or _identity(new) != _identity(kept):
        return new
    if new.outcome != kept.outcome:
        had_ended = kept.exit_code is not None or kept.did_edit or (kept.output and not new.output)
        return kept if new.outcome == "unfinished" and had_ended else new
    was_cut = kept.output.startswith(new.output) and new.output != kept.output
    return replace(
        new,
        output=kept.output if was_cut else new.output,
        diff=new.diff or kept.diff,
        answer=new.answer or kept.answer,
        steps=(*_fuller_calls(new.steps, kept.steps), *kept.steps[len(new.steps) :]),
    )
