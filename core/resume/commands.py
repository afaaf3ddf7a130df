"""How to get back into a session: a command as a list of arguments, or a link."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..catalog.lost import log_in_use, why_lost
from ..config import Config
from ..errors import HangarError
from ..model.session import Session
from ..sources.base import ClipboardText, Home, StoredSession
from ..sources.registry import SOURCES
from ..system.programs import find_program
from ..system.shells import shell_line, users_shell
from ..views.wording import lost_reason, source_label
from .links import is_folder_absent

_PLAIN_ID = re.compile(r"\w[\w.-]*")


class ResumeCommand(Struct, frozen=True):
    arguments: list[str]
    folder: str | None = None
    """The folder to run it in, or None to stay in the current one."""
    line: str = ""
    """The command as a line for the user's shell."""
    in_terminal: bool = True
    """Whether it takes over the terminal. A link does not: another window opens it."""
    warnings: list[str] = []
    variables: Mapping[str, str] = {}
    """Those that must be set for the agent to find the session."""
    title: str = ""
    """A name for its window."""


def clipboard_text(session: Session, config: Config, home: Home) -> ClipboardText:
    """What to put on the clipboard to get back to a session. It touches no file."""
    source = SOURCES.get(session.source)
    if source is None:
        return ClipboardText(session.id, "id", "the session's id")
    variables = source.variables_for(session.root, home)
    if not variables and (own := source.clipboard_text(session)):
        return own
    arguments = _arguments(config.resume.get(source.name) or source.resume_command, session)
    line = users_line(config, home, arguments, session.latest_folder, variables)
    return ClipboardText(line, "command", "the command")


def resume_command(
    session: Session, copies: Sequence[StoredSession], config: Config, home: Home
) -> ResumeCommand:
    """Raises HangarError, with the reason, for a session that must not be launched."""
    source = SOURCES.get(session.source)
    # Older releases of Copilot CLI would silently start a blank session under its id.
    logs = [copy for copy in copies if copy.is_log and _has_content(copy.path)]
    if source is None or not logs:
        raise HangarError(f"{session.display_title} has no log, so it cannot be resumed.")
    template = config.resume.get(source.name) or source.resume_command or _opener(home)
    needs_link = any("{link}" in each for each in template)
    if needs_link and not session.link:
        raise HangarError(clipboard_text(session, config, home).advice)
    if (
        not needs_link
        and source.name not in config.resume
        and not any(log.root.is_local for log in logs)
    ):
        raise HangarError(
            f"{session.display_title} is in {session.root}, so resume it on that system."
        )
    # Windows would give a .cmd file's arguments to a shell.
    if not _PLAIN_ID.fullmatch(session.id):
        raise HangarError(
            f"{session.display_title} has an id that no agent writes, so it is not launched."
        )
    arguments = _arguments(template, session)
    warnings = list(filter(None, [source.resume_warning(logs[0])]))
    warnings += _checked_for_loss(session, logs, needs_link)
    if session.live:
        warnings.append(f"It is already open in {source_label(session)}.")
    folder = None if needs_link else session.latest_folder
    if folder and not (Path(folder).is_absolute() and os.path.isdir(folder)):
        warnings.append(f"Its folder {folder} is gone, so it resumes from the current one.")
        folder = None
    # A session that was copied is resumed where it was read, if that is on this system.
    local = sorted(
        (log.root.path != session.root, log.root.path) for log in logs if log.root.is_local
    )
    variables = source.variables_for(local[0][1], home) if local else {}
    line = users_line(config, home, arguments, folder, variables)
    return ResumeCommand(
        arguments, folder, line, not needs_link, warnings, variables, session.display_title
    )


def users_line(
    config: Config,
    home: Home,
    arguments: list[str],
    folder: str | None,
    variables: Mapping[str, str],
) -> str:
    """A command as a line for the user's shell."""
    shell = config.shell or users_shell(home.variables)
    if shell == "cmd":  # It would take a program of that name from the session's folder.
        arguments = [find_program(arguments[0], home.variables) or arguments[0], *arguments[1:]]
    return shell_line(arguments, folder, shell, variables)


def link_arguments(session: Session, config: Config, home: Home) -> list[str]:
    """The command that opens a session's link, even if the user resumes in another way."""
    template = config.resume.get(session.source, ())
    uses_link = any("{link}" in each for each in template)
    return _arguments(template if uses_link else _opener(home), session)


def _checked_for_loss(session: Session, logs: Sequence[StoredSession], by_link: bool) -> list[str]:
    """Warnings. A link is refused instead: it would open an empty view, with no message."""
    lost = why_lost(log_in_use(logs), session.problems)
    if lost in ("damaged", "moved"):
        reason = lost_reason(replace(session, lost=lost))
        advice = f"{reason}. `hangar restore {session.short_id}` gives it back."
        if by_link:
            raise HangarError(advice)
        return [advice]
    if by_link and is_folder_absent(session):
        return [f"Its folder {session.folder} is not there, so the link may open nothing."]
    return []


def _opener(home: Home) -> list[str]:
    if sys.platform == "win32" or home.variables.get("WSL_DISTRO_NAME"):
        return ["rundll32.exe", "url.dll,FileProtocolHandler", "{link}"]
    return ["open" if sys.platform == "darwin" else "xdg-open", "{link}"]


def _arguments(template: Sequence[str], session: Session) -> list[str]:
    values = {"id": session.id, "folder": session.latest_folder or ".", "link": session.link or ""}
    return [
        re.sub(r"\{(id|folder|link)\}", lambda name: values[name[1]], each) for each in template
    ]


def _has_content(path: str) -> bool:
    try:
        return os.path.getsize(path) > 0
    except OSError:
        return False
