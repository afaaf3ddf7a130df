"""The lines above a conversation: where, when and by what it was held."""

from __future__ import annotations

from collections.abc import Mapping

from rich.style import Style
from rich.text import Text

from ....core.model.session import Session
from ....core.text.cleaning import counted
from ....core.text.times import local_time
from ....core.views import wording
from ....core.views.activity import activity_summary
from ...themes import Palette
from ..activity import activity_style


def facts_of(session: Session, reasons: Mapping[str, str], palette: Palette) -> Text:
    def line(*facts: tuple[str | None, Style]) -> Text:
        dot = Text.assemble((" · ", palette.faint))
        return dot.join(Text(text, style) for text, style in facts if text)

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
