"""The ways back into a session, and the one sequence by which it is resumed."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..catalog.reader import SessionReader
from ..config.file import ConfigFile
from ..errors import HangarError
from ..model.session import Session
from ..sources.base import ClipboardText, Home
from .commands import ResumeCommand, clipboard_text, link_arguments, resume_command
from .launching import HandOver, Launcher, NotInstalledError, Resumed
from .links import LinkSender
from .whereabouts import Tmux, Whereabouts, find_whereabouts

__all__ = [
    "REOPENED",
    "ClipboardText",
    "HandOver",
    "Reopened",
    "ResumeCommand",
    "Resumed",
    "Resumer",
]

REOPENED = 4
"""How many of a workspace's sessions are reopened, unless the user gives a number."""


class Reopened(Struct):
    opened: list[Session] = []
    lines: list[str] = []
    """Commands for the sessions that could not be opened from here."""
    warnings: list[str] = []


class Resumer:
    def __init__(
        self, home: Home, config_file: ConfigFile, reader: SessionReader, launcher: Launcher
    ) -> None:
        self._home, self._config_file = home, config_file
        self._reader, self._launcher = reader, launcher
        self._tmux = Tmux(home.variables)
        self._links = LinkSender(self._hand_link_to_system, home.variables)

    @property
    def has_windows(self) -> bool:
        return self._launcher.has_windows

    def clipboard_text(self, session: Session) -> ClipboardText:
        """What to put on the clipboard to get back to a session. No history is read."""
        return clipboard_text(session, self._config_file.current().config, self._home)

    def command(self, session: Session, is_fork: bool = False) -> ResumeCommand:
        """Raises HangarError, with the reason, for a session that must not be launched."""
        config = self._config_file.current().config
        if is_fork:  # It runs the agent's own command, whatever the user resumes with.
            config = replace(config, resume={})
        return resume_command(session, self._reader.originals(session), config, self._home)

    def resume(self, session: Session, hand_over: HandOver | None) -> Resumed:
        """In this terminal or, without `hand_over`, in a new window."""
        command = self.command(session)
        try:
            if command.in_terminal:
                return self._launcher.launch(command, hand_over)
            self.open_link(session)
            return Resumed(command, "opened")
        except NotInstalledError as error:
            return Resumed(command, "not_started", reason=str(error))

    def whereabouts(self, session: Session) -> Whereabouts:
        """Where an open session is running."""
        if self._launcher.is_demo:
            return Whereabouts(session.pid, host="a made-up terminal")
        return find_whereabouts(session.pid, self._tmux)

    def go_to(self, place: Whereabouts, hand_over: HandOver | None) -> bool:
        """Show its tmux pane, if that can be done. From outside tmux, it takes the terminal."""
        if (pane := place.pane) is None:
            return False
        if self._tmux.is_around(pane):
            self._tmux.select(pane)
            return True
        if hand_over is None or not self._tmux.can_reach(pane):
            return False
        self._tmux.select(pane)
        attach = ["tmux", "-S", pane.socket, "attach-session", "-t", pane.session_id]
        self._launcher.launch(ResumeCommand(attach), hand_over)
        return True

    def open_link(self, session: Session) -> None:
        """Open a chat in its editor, starting that first if need be. Raises NotInstalledError."""
        self._links.send(session)

    def _hand_link_to_system(self, session: Session) -> None:
        arguments = link_arguments(session, self._config_file.current().config, self._home)
        self._launcher.launch(ResumeCommand(arguments, in_terminal=False), None)

    def reopen(self, sessions: Sequence[Session], limit: int = REOPENED) -> Reopened:
        """Open the most recent that can be resumed, as tmux windows or Windows Terminal tabs."""
        result = Reopened()
        for session in sorted(sessions, key=lambda each: -each.updated_at):
            if len(result.opened) + len(result.lines) >= limit:
                break
            try:
                if session.live:
                    raise HangarError("It is already open.")
                self._reopen_one(session, result)
            except HangarError as error:
                result.warnings.append(f"Skipped {session.display_title}: {error}")
        return result

    def _reopen_one(self, session: Session, result: Reopened) -> None:
        command = self.command(session)
        result.warnings += [f"{session.display_title}: {warning}" for warning in command.warnings]
        if self.has_windows:
            try:
                if command.in_terminal:
                    self._launcher.launch(command, None, in_front=False)
                else:
                    self.open_link(session)
            except NotInstalledError as error:
                result.warnings.append(str(error))
            else:
                result.opened.append(session)
                return
        result.lines.append(command.line)
