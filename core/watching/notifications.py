"""The system's notifications of change, from a process that can be ended at any moment."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path


class Notifications:
    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called from another thread."""
        self._on_change = on_change
        self._folders: list[str] = []
        self._notifier: subprocess.Popen[bytes] | None = None

    def watch(self, folders: list[str]) -> None:
        """Watch these folders in place of the last ones."""
        if folders == self._folders:
            return
        self._folders = folders
        if self._notifier:
            self._notifier.kill()
            self._notifier = None
        if folders:
            with suppress(OSError):
                self._start(folders)

    def _start(self, folders: list[str]) -> None:
        # Run as a file, it imports none of Hangar, which would take a quarter of its memory.
        command = [sys.executable, "-P", str(Path(__file__).with_name("notifier.py"))]
        pipe = subprocess.PIPE
        notifier = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._notifier = notifier
        assert notifier.stdin
        notifier.stdin.write(json.dumps(folders).encode() + b"\n")
        notifier.stdin.flush()
        threading.Thread(target=self._listen, args=[notifier], daemon=True).start()

    def _listen(self, notifier: subprocess.Popen[bytes]) -> None:
        with notifier:
            lines: Iterable[bytes] = notifier.stdout or ()
            for _ in lines:
                self._on_change()
