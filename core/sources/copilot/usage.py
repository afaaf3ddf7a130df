"""What a session's model calls cost, from the records and totals in its log."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...model.transcript import Usage
from ..parsing.values import as_dict, as_int, as_text
from .schema import Data, UsageRecord

_NANO_UNITS_PER_CREDIT = 1_000_000_000
_MOST_NANO_UNITS = 1e18


def as_credits(nano_units: Any, status: Any = None) -> float | None:
    """Copilot also writes 0 when it knows no price, so only its status can make that "free"."""
    if type(nano_units) not in (int, float) or not 0 <= nano_units < _MOST_NANO_UNITS:
        return None
    if status == "unavailable" or (nano_units == 0 and status != "complete"):
        return None
    return float(nano_units) / _NANO_UNITS_PER_CREDIT


def payer_of(record: UsageRecord) -> str:
    """The id of the session that made a model call. A fork copies its parent's records."""
    return as_text(as_dict(record.accounting).get("sourceSessionId"))


class Meter:
    """Counts each token once, though a log may span releases that record usage differently.

    Recent releases record each model call. Older ones write only totals when they shut down:
    at first those of the process, and later those of the whole session.
    """

    def __init__(self) -> None:
        self._last_totals: dict[tuple[str, str], int] = {}
        """Each model's figures at the last shutdown, from which a resumed session counts on."""
        self._has_records = False
        self._run_has_records = False
        self._run_has_answers = False

    def start_run(self) -> None:
        self._run_has_records = self._run_has_answers = False

    def note_answer(self) -> None:
        self._run_has_answers = True

    def of_call(self, record: UsageRecord, at: float | None) -> Usage:
        self._has_records = self._run_has_records = True
        nano_units = as_dict(record.copilot_usage).get("totalNanoAiu")
        return Usage(
            as_int(record.input_tokens),
            as_int(record.output_tokens),
            as_credits(nano_units, record.ai_credits_status),
            as_text(record.model) or None,
            at,
        )

    def of_shutdown(self, data: Data, at: float | None) -> list[Usage]:
        """What the totals add to all that was counted before."""
        # 1.0.60 has neither field, and counts per process. 1.0.80 has the first.
        is_cumulative = data.events_file_size_bytes is not None or bool(data.accounting_snapshot)
        earlier = self._last_totals if is_cumulative else {}
        self._last_totals = {}
        usages = []
        for model, figures in _totals(data):
            before = {name: earlier.get((model, name), 0) for name in figures}
            self._last_totals |= {(model, name): figure for name, figure in figures.items()}
            added = {name: figure - before[name] for name, figure in figures.items()}
            if min(added.values(), default=0) < 0:  # It began again from nothing.
                added = figures
            if any(added.values()):
                credits = as_credits(added.get("nano_units"))
                tokens = added.get("input"), added.get("output")
                usages.append(Usage(*tokens, credits, model, at, is_total=True))
        repeats_records = self._run_has_records or (self._has_records and not self._run_has_answers)
        self.start_run()
        return [] if repeats_records else usages


def _totals(data: Data) -> Iterator[tuple[str, dict[str, int]]]:
    """Each model of a shutdown event, with those of its figures that are recorded."""
    models = {model: as_dict(each) for model, each in as_dict(data.model_metrics).items()}
    is_itemised = any("totalNanoAiu" in metrics for metrics in models.values())
    unassigned = None if is_itemised else data.total_nano_aiu
    for model, metrics in models.items():
        tokens = as_dict(metrics.get("usage"))
        nano_units: Any = metrics.get("totalNanoAiu", unassigned)
        unassigned = None
        figures = {
            "input": as_int(tokens.get("inputTokens")),
            "output": as_int(tokens.get("outputTokens")),
            "nano_units": round(nano_units) if as_credits(nano_units) else None,
        }
        yield model, {name: figure for name, figure in figures.items() if figure is not None}
