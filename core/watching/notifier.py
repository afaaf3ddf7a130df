"""A process that prints a line whenever history changes in some folders, not counting subfolders.

Its first line of input lists them, in JSON. It ends when its input does, or when watching fails,
which leaves the polling to carry on alone.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import threading

import watchfiles

_HISTORY_FILES = (".jsonl", ".json", ".yaml", ".zst")


def _may_be_history(change: watchfiles.Change, path: str) -> bool:
    # A folder that is moved or deleted is reported without the files in it.
    is_folder_event = change != watchfiles.Change.modified and "." not in os.path.basename(path)
    return is_folder_event or path.endswith(_HISTORY_FILES)


def _exit_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def _serve(folders: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Left to itself, watchfiles would poll every file under WSL.
    for _ in watchfiles.watch(
        *folders,
        watch_filter=_may_be_history,
        debounce=400,
        step=200,
        force_polling=False,
        recursive=False,
        ignore_permission_denied=True,
    ):
        os.write(sys.stdout.fileno(), b"\n")


if __name__ == "__main__":
    try:
        _serve(json.loads(sys.stdin.buffer.readline()))
    finally:
        os._exit(1)  # The thread that waits on stdin would hold up an ordinary exit.
