"""How much of a session's output and diffs a caller needs. They are most of a log's bytes."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from .transcript import ToolCall


class Detail(Struct, frozen=True):
    """Given to a reader, which applies it to each call as it goes, so that the rest is never held.

    Nothing is redacted yet at that point. A caller that cuts output must redact it first, or a
    secret could lose the name by which it is known.
    """

    output_to_keep: Callable[[ToolCall], str]
    """Takes a call that has ended, with its whole output."""
    diffs: bool


def _output_of_failure(call: ToolCall) -> str:
    return call.output if call.outcome == "failed" else ""


def _whole_output(call: ToolCall) -> str:
    return call.output


BRIEF = Detail(_output_of_failure, diffs=False)
"""What was said, what was called, and the output of what failed."""
FULL = Detail(_whole_output, diffs=True)
