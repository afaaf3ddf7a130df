"""What a scan learns about the files beside a session's log, without reading them."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ...errors import Problem
from ...text.cleaning import counted
from ..base import RootScan


def stamp_of_logs(root_scan: RootScan, folder: str) -> int:
    """A stamp that changes when any log in a folder of sub-agents' logs appears or grows."""
    try:
        names = os.listdir(folder)
    except OSError:
        return 0
    logs = (os.path.join(folder, name) for name in names if name.endswith(".jsonl"))
    return sum(map(root_scan.stamp_of, logs))


def report_unknown_files(root_scan: RootScan, folder: str, names: Sequence[str]) -> None:
    """Report files that are named like sessions, but are in no form that Hangar reads."""
    if names:
        cause = f"{counted(len(names), 'session file')} of an unknown kind, such as {min(names)}"
        root_scan.unread.append(Problem(folder, cause))
