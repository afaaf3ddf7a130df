"""The lines above a conversation: where, when and by what it was held."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rich.style import Style
from rich.text import Text

from ....core.model.session import Session
from ....core.text.cleaning import counted
from ....core.text.times import local_time
from ....core.views import wording
from ....core.views.activity import activity_summary
from ...themes import Palette
from ..activity import activity_style


def facts_of(session: Session, reasons: Mapping[str, str], width: int, palette: Palette) -> Text:
    def line(*facts: tuple[str | None, Style]) -> Text:
        return _flowed([Text(text, style) for text, style in facts if text], width, palette)

    turns = counted(session.turns, "turn") if session.turns else None
    lines = [
        line(
            (activity_summary(session), activity_style(session.activity, palette)),
            (wording.source_label(session), palette.primary),
            (turns, palette.muted),
            (session.model, palette.muted),
            (local_time(session.updated_at), palette.muted),
            (wording.marks_summary(session), palette.accent),
        ),
        line(
            (session.folder, palette.faint),
            (session.repository, palette.muted),
            (session.branch, palette.muted),
        ),
    ]
    if session.asks:
        lines.append(Text.assemble(("Asks ", palette.faint), (session.asks, palette.accent)))
    if reasons:
        places = (
            Text.assemble((name, palette.secondary), (f" ({why})", palette.faint))
            for name, why in reasons.items()
        )
        lines.append(Text.assemble(("In ", palette.faint), Text(", ").join(places)))
    if twins := wording.restoration_summary(session):
        lines.append(Text.assemble(("Restored ", palette.faint), (twins, palette.muted)))
    if session.note:
        lines.append(Text.assemble(("Note ", palette.faint), (session.note, palette.accent)))
    if session.checkpoint:
        lines.append(
            Text.assemble(("Checkpoint ", palette.faint), (session.checkpoint, palette.muted))
        )
    return Text("\n").join(filter(None, lines))


def _flowed(facts: Sequence[Text], width: int, palette: Palette) -> Text:
    """The facts in a row, which breaks between two of them and not inside one."""
    dot = Text.assemble((" · ", palette.faint))
    rows: list[list[Text]] = []
    for fact in facts:
        if rows and dot.join([*rows[-1], fact]).cell_len <= width:
            rows[-1].append(fact)
        else:
            rows.append([fact])
    return Text("\n").join(map(dot.join, rows))
