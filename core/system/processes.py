"""Questions about other running programs. psutil is slow to import, so each asks for it late."""

from __future__ import annotations

from collections.abc import Iterator

_CLOCK_SLACK_SECONDS = 120


def has_run_since(pid: int, moment: float) -> bool:
    """Whether a process is running that had this pid then. A later one may have been given it."""
    import psutil

    try:
        process = psutil.Process(pid)
        is_old_enough = process.create_time() <= moment + _CLOCK_SLACK_SECONDS
        return bool(pid) and is_old_enough and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, OSError, ValueError, OverflowError):
        return False


def running_pids() -> set[int]:
    import psutil

    return set(psutil.pids())


def command_lines() -> Iterator[tuple[int, list[str]]]:
    """The pid and the arguments of each process that may be looked at."""
    import psutil

    for process in psutil.process_iter(["cmdline"]):
        if arguments := process.info["cmdline"]:
            yield process.pid, arguments
