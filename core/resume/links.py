"""Sends chats' links to VS Code. A link that has to start it opens the folder, but not the chat."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from ..model.session import Session
from ..system.files import read_file
from ..system.processes import has_run_since

START_SECONDS = 10
WINDOW_SECONDS = 3
"""VS Code takes its lock before its first window is ready for a link."""
SECONDS_BETWEEN_LINKS = 2
"""The next link cancels the loading of a chat, which is then not listed."""
_SECONDS_TO_TRUST_A_START = 60


class LinkSender:
    def __init__(self, open_link: Callable[[Session], None], variables: Mapping[str, str]) -> None:
        """`open_link` hands a session's link to the system."""
        self._open_link, self._variables = open_link, variables
        self._started_at: dict[str, float] = {}
        self._next_at = 0.0

    def send(self, session: Session) -> None:
        if not (is_folder_absent(session) or self._is_running(session.root)):
            self._open_link(replace(session, link=(session.link or "").partition("?")[0]))
            self._wait_for_start(session.root)
        time.sleep(max(0, self._next_at - time.monotonic()))
        self._open_link(session)
        self._next_at = time.monotonic() + SECONDS_BETWEEN_LINKS

    def _is_running(self, user_folder: str) -> bool:
        started_at = self._started_at.get(user_folder)
        if started_at and time.monotonic() - started_at < _SECONDS_TO_TRUST_A_START:
            return True  # Some kinds of install keep their lock elsewhere.
        lock = Path(user_folder).with_name("code.lock")
        try:
            pid, taken_at = int(read_file(lock)), os.stat(lock).st_mtime
        except (OSError, ValueError):
            return False
        # A crash leaves the lock behind. Under WSL the pid is Windows', and cannot be looked up.
        return bool(self._variables.get("WSL_DISTRO_NAME")) or has_run_since(pid, taken_at)

    def _wait_for_start(self, user_folder: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and not self._is_running(user_folder):
            time.sleep(0.2)
        time.sleep(WINDOW_SECONDS if self._is_running(user_folder) else 0)
        self._started_at[user_folder] = time.monotonic()


def is_folder_absent(session: Session) -> bool:
    """Whether a link leads to a folder of this machine that is not there."""
    is_local = "://file/" in (session.link or "")
    return is_local and session.folder is not None and not os.path.exists(session.folder)
