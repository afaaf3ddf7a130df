"""How to get back into a session: a command as a list of arguments, or a link."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ..errors import HangarError
from ..hangar import Hangar
from ..model.session import Session
from ..sources.base import ClipboardText
from ..sources.registry import SOURCES
from ..system.shells import shell_line, users_shell
from ..views.wording import source_label

_PLAIN_ID = re.compile(r"\w[\w.-]*")


class ResumeCommand(Struct, frozen=True):
    arguments: list[str]
    folder: str | None
    """None to stay in the current one."""
    line: str
    """The same for the user's shell."""
    in_terminal: bool
    """False for a link, which another window opens."""
    warnings: list[str]


def pointer(hangar: Hangar, session: Session) -> ClipboardText:
    """What to put on the clipboard to get back to a session. It touches no file."""
    source = SOURCES.get(session.source)
    if source is None:
        return ClipboardText(session.id, "id", "the session's id")
    if own := source.clipboard_text(session):
        return own
    arguments = _arguments(hangar.config.resume.get(source.name) or source.resume_command, session)
    return ClipboardText(_line(hangar, arguments, session.folder), "command", "the command")


def resumption(hangar: Hangar, session: Session) -> ResumeCommand:
    """Raises HangarError, with the reason, for a session that must not be launched."""
    source = SOURCES.get(session.source)
    # Older releases of Copilot CLI would silently start a blank session under its id.
    logs = [
        copy for copy in hangar.catalog.copies(session) if copy.is_log and _has_content(copy.path)
    ]
    if source is None or not logs:
        raise HangarError(f"{session.title} has no log, so it cannot be resumed.")
    template = hangar.config.resume.get(source.name) or source.resume_command or _opener(hangar)
    needs_link = any("{link}" in each for each in template)
    if needs_link and not session.link:
        raise HangarError(pointer(hangar, session).advice)
    if (
        not needs_link
        and source.name not in hangar.config.resume
        and not any(log.root.is_local for log in logs)
    ):
        raise HangarError(f"{session.title} is in {session.root}, so resume it on that system.")
    if not _PLAIN_ID.fullmatch(
        session.id
    ):  # Windows would give a .cmd file's arguments to a shell.
        raise HangarError(f"{session.title} has an id that no agent writes, so it is not launched.")
    arguments = _arguments(template, session)
    warnings = list(filter(None, [source.resume_warning(logs[0])]))
    if session.live:
        warnings.append(f"It is already open in {source_label(session)}.")
    folder = None if needs_link else session.folder
    if folder and not (Path(folder).is_absolute() and os.path.isdir(folder)):
        warnings.append(f"Its folder {folder} is gone, so it resumes from the current one.")
        folder = None
    return ResumeCommand(
        arguments, folder, _line(hangar, arguments, folder), not needs_link, warnings
    )


def _line(hangar: Hangar, arguments: list[str], folder: str | None) -> str:
    return shell_line(arguments, folder, hangar.config.shell or users_shell(hangar.home.variables))


def _opener(hangar: Hangar) -> list[str]:
    if sys.platform == "win32" or hangar.home.variables.get("WSL_DISTRO_NAME"):
        return ["rundll32.exe", "url.dll,FileProtocolHandler", "{link}"]
    return ["open" if sys.platform == "darwin" else "xdg-open", "{link}"]


def _arguments(template: Sequence[str], session: Session) -> list[str]:
    values = {"id": session.id, "folder": session.folder or ".", "link": session.link or ""}
    return [
        re.sub(r"\{(id|folder|link)\}", lambda name: values[name[1]], each) for each in template
    ]


def _has_content(path: str) -> bool:
    try:
        return os.path.getsize(path) > 0
    except OSError:
        return False
