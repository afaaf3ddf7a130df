"""What Windows needs beyond Python's own file functions. Import it only there."""

from __future__ import annotations

import ctypes
import errno
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

assert sys.platform == "win32"

import _winapi  # noqa: E402
import msvcrt  # noqa: E402

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_KERNEL.CreateFileW.restype = ctypes.c_ssize_t
_READ_ATTRIBUTES = 0x80
_SHARE_READ_WRITE_DELETE = 0x7
_BASIC_INFORMATION = 0
_TICKS_UNTIL_1970, _NANOSECONDS_A_TICK = 116_444_736_000_000_000, 100


class BrieflyOpenFile(io.RawIOBase):
    """A file that is open only for the length of each read.

    Windows lets nobody replace a file that is open, whatever sharing its reader allows.
    """

    def __init__(self, path: str) -> None:
        self._path, self._position = path, 0
        with self._opened() as file:
            self._identity = os.fstat(file.fileno()).st_ino

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            offset += os.path.getsize(self._path)
        elif whence == os.SEEK_CUR:
            offset += self._position
        self._position = offset
        return offset

    def readinto(self, buffer: WriteableBuffer) -> int:
        with self._reopened() as file:
            count = file.readinto(buffer) or 0
        self._position += count
        return count

    def readall(self) -> bytes:
        with self._reopened() as file:
            rest = file.readall()
        self._position += len(rest)
        return rest

    def _reopened(self) -> io.FileIO:
        file = self._opened()
        if os.fstat(file.fileno()).st_ino != self._identity:
            file.close()
            raise OSError(errno.EAGAIN, "was replaced while it was read", self._path)
        file.seek(self._position)
        return file

    def _opened(self) -> io.FileIO:
        handle = _open(self._path, _winapi.GENERIC_READ)
        return io.FileIO(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT))


def time_of_change(path: str) -> int:
    """In nanoseconds, what `st_ctime` is elsewhere. On Windows that is the time of creation."""
    handle = _open(path, _READ_ATTRIBUTES)
    times = (ctypes.c_int64 * 5)()  # Created, read, written, changed, and then the attributes.
    try:
        ask = _KERNEL.GetFileInformationByHandleEx
        if not ask(ctypes.c_void_p(handle), _BASIC_INFORMATION, times, ctypes.sizeof(times)):
            raise ctypes.WinError(ctypes.get_last_error())
    finally:
        _winapi.CloseHandle(handle)
    return int(times[3] - _TICKS_UNTIL_1970) * _NANOSECONDS_A_TICK


def _open(path: str, access: int) -> int:
    # `_winapi.CreateFile` takes only ANSI names before Python 3.13.
    rights, sharing = ctypes.c_uint32(access), _SHARE_READ_WRITE_DELETE
    handle = _KERNEL.CreateFileW(path, rights, sharing, None, _winapi.OPEN_EXISTING, 0, None)
    if handle == -1:
        error = ctypes.WinError(ctypes.get_last_error())
        error.filename = path
        raise error
    return int(handle)
