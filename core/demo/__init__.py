"""A made-up history in a temporary folder, written in the real formats for the real readers."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..hangar import Hangar
from ..sources.base import Home
from ..system.locations import Locations
from . import copilot_writer, vscode_writer
from .script import load_chats


@contextmanager
def demo_hangar() -> Iterator[Hangar]:
    """A Hangar on the made-up history. It touches nothing of the user's, and leaves nothing."""
    chats = load_chats()
    with tempfile.TemporaryDirectory(prefix="hangar-demo-", ignore_cleanup_errors=True) as folder:
        home, now = Path(folder, "home"), time.time()
        for chat in chats:
            write = vscode_writer.write_chat if chat.editor else copilot_writer.write_session
            write(home, chat, now)
        hangar = Hangar(Home(home), Locations.inside(Path(folder, "hangar")), is_demo=True)
        hangar.refresh()
        sessions = hangar.library().by_id
        for name in sorted({name for chat in chats for name in chat.workspaces}):
            members = [sessions[chat.id] for chat in chats if name in chat.workspaces]
            hangar.workspaces.assign(name, members, create=True)
        yield hangar
