"""What restoring one session will do. It is shown to the user before anything is written."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from ..errors import HangarError
from ..model.session import Session
from ..model.transcript import Transcript
from ..sources.base import StoredSession
from ..text.cleaning import counted
from ..views.wording import source_label

Route = Literal["nothing", "open", "copy", "write", "import", "file"]


class NeedsFolderError(HangarError):
    """It is not known where a session should go."""

    def __init__(self, message: str, guess: str = "") -> None:
        super().__init__(message)
        self.guess = guess


class Original(Struct, frozen=True):
    """A session with all that is left of it, unredacted."""

    session: Session
    transcript: Transcript
    log: StoredSession | None
    """The fullest that is left."""
    is_whole: bool
    """Whether its program can load that log, and the log lacks nothing that Hangar has."""

    @property
    def latest_folder(self) -> str | None:
        return (self.transcript.folder, *self.transcript.later_folders)[-1]


class RestorePlan(Struct, frozen=True):
    route: Route
    original: Session
    restored: Session
    """The session to open afterwards. An import gives it another id."""
    path: str = ""
    """The file or the folder that will be made. An import makes a folder inside it."""
    files: dict[str, bytes] = {}
    """The content of each file, by name."""
    warnings: tuple[str, ...] = ()

    @property
    def writes(self) -> bool:
        return self.route not in ("nothing", "open")

    @property
    def description(self) -> list[str]:
        """What will be done, where it will be written, and any warnings: a line for each."""
        program, turns = source_label(self.restored), counted(self.original.turns, "turn")
        place = self.restored.folder or "its window"
        summary = {
            "nothing": f"{program} can already resume it, so nothing is written.",
            "open": f"Open it in {program}, which then lists it. Nothing is written.",
            "copy": f"Copy it to {program}'s chats of {place}, and open it:",
            "write": f"Write its {turns} as a new {program} session of {place}:",
            "import": f"Have {program} import its {turns} as a new session of {place}, in:",
            "file": f"Write its {turns} for {program} to import:",
        }[self.route]
        return list(filter(None, [summary, self.path, *self.warnings]))


class Restored(Struct, frozen=True):
    session: Session
    written: list[str]
    next_step: str
    """What happened, and what is left for the user to do."""
    unopened_link: str | None = None
