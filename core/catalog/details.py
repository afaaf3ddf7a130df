"""What the catalog holds of a session for filters, apart from the list that is always loaded."""

from __future__ import annotations

from msgspec import Struct

from ..model.transcript import Transcript
from ..system.paths import located
from ..text.redaction import make_safe
from ..text.times import MINUTE

QUARTER_HOUR = 15 * MINUTE
"""In every time zone, a day begins on a quarter of an hour."""


class SessionDetails(Struct, frozen=True, array_like=True):
    touched: str = ""
    """The paths that it read or changed, in their comparable spelling, one to a line."""
    edited: str = ""
    """The paths that it changed, once for each edit."""
    quarter_hours: list[int] = []
    """Those since the epoch in which something was said, in order."""


def details_of(transcript: Transcript) -> SessionDetails:
    touched: dict[str, str] = {}
    edited = []
    for message in transcript.messages:
        for call in message.all_tool_calls():
            for path in call.files:
                if path not in touched:
                    touched[path] = located(path, transcript.folder)
                if call.did_edit:
                    edited.append(touched[path])
    times = {int(message.at // QUARTER_HOUR) for message in transcript.messages if message.at}
    return SessionDetails(
        make_safe("\n".join(dict.fromkeys(touched.values()))),
        make_safe("\n".join(edited)),
        sorted(times),
    )
