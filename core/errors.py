"""The failures that Hangar reports to people instead of crashing."""

from __future__ import annotations

from msgspec import Struct


class HangarError(Exception):
    """A failure whose message names its cause and can be shown as it is."""


class NotFoundError(HangarError):
    """No session or workspace goes by that id or name."""


class AmbiguousIdError(HangarError):
    """An id prefix fits several sessions."""


class StorageError(HangarError):
    """One of Hangar's own files cannot be read or written."""


class Problem(Struct, frozen=True, array_like=True):
    """Something wrong with one file, which did not stop the rest of the work."""

    path: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def cause_of(error: BaseException) -> str:
    """The reason for an error on one line, without the path that the caller will name."""
    reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return " ".join(reason.split()) or type(error).__name__
