"""The one reader of JSON lines. It streams, and yields whatever is intact in a damaged file."""

from __future__ import annotations

import codecs
import errno
import json
import os
import re
import stat
from collections.abc import Iterator
from typing import Any, BinaryIO, Generic, TypeVar

import msgspec

from ...errors import Problem
from ...system.files import open_unobtrusively
from ...text.cleaning import counted, decode_text, encoding_of, replace_surrogates

Record = TypeVar("Record")

MAX_FILE_BYTES = 1 << 30
_CHUNK_BYTES = 1 << 21
_MAX_JOINED_LINES = 2000
_FALSE_STARTS_PER_LINE = 100
_UNDECODABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
_OBJECT_START = re.compile(r'\{\s{0,64}"')
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
_PADDING = "\x00\ufeff\x1a\x1e \t\r\n"
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class Damage:
    """Counts what had to be skipped or mended in one file."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.skipped = 0
        self.garbled = 0
        """Records that were read, but with U+FFFD for bytes that are not text."""

    def problems(self) -> tuple[Problem, ...]:
        causes = []
        if self.skipped:
            causes.append(f"skipped {counted(self.skipped, 'damaged record')}")
        if self.garbled:
            causes.append(f"bytes that are not UTF-8 in {counted(self.garbled, 'damaged record')}")
        return (Problem(self.path, "; ".join(causes)),) if causes else ()


class LineReader(Generic[Record]):
    """Reads records of one type. Its required fields tell a record from a fragment of one."""

    def __init__(self, record_type: type[Record]) -> None:
        self._decoder = msgspec.json.Decoder(record_type)

    def read(self, damage: Damage) -> Iterator[Record]:
        """The records of the file at `damage.path`, in order."""
        with open_history(damage.path) as file:
            if damage.path.endswith(".zst"):
                yield from self._read_compressed(file, damage)
            else:
                yield from self.read_stream(file, damage)

    def decode(self, line: bytes) -> Record | None:
        """The record on one line, unless that is damaged."""
        try:
            return self._decoder.decode(line)
        except _UNDECODABLE:
            return None

    def convert(self, value: Any) -> Record | None:
        """A record from JSON that is already parsed, if it is one."""
        try:
            return self._decoder.decode(replace_surrogates(json.dumps(value, ensure_ascii=False)))
        except _UNDECODABLE:
            return None

    def read_stream(self, file: BinaryIO, damage: Damage) -> Iterator[Record]:
        # Neighbouring bad lines are salvaged together: a raw newline may have split one record.
        bad_lines: list[bytes] = []
        for chunk in _whole_lines(file):
            if not bad_lines:
                try:
                    records = self._decoder.decode_lines(chunk)
                except _UNDECODABLE:
                    pass
                else:
                    yield from records
                    continue
            for line in chunk.splitlines(keepends=True):
                try:
                    record = self._decoder.decode(line)
                except _UNDECODABLE:
                    bad_lines.append(line)
                    if len(bad_lines) >= _MAX_JOINED_LINES and not _is_unfinished(bad_lines):
                        yield from self._salvage(bad_lines, damage)
                else:
                    if bad_lines:
                        yield from self._salvage(bad_lines, damage)
                    yield record
            if sum(map(len, bad_lines)) > _CHUNK_BYTES and not _is_unfinished(bad_lines):
                yield from self._salvage(bad_lines, damage)
        yield from self._salvage(bad_lines, damage)

    def _read_compressed(self, file: BinaryIO, damage: Damage) -> Iterator[Record]:
        import zstandard

        try:
            plain = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            yield from self.read_stream(plain, damage)
        except zstandard.ZstdError:
            damage.skipped += 1

    def _salvage(self, lines: list[bytes], damage: Damage) -> Iterator[Record]:
        """The whole records in some bad lines, which are used up."""
        text = b"".join(lines).decode("utf-8", "surrogateescape")
        lines.clear()
        done = 0
        for start, end, value in intact_objects(text):
            if (record := self.convert(value)) is None:
                continue
            damage.skipped += _lines_with_content(text[done:start])
            if _STRAY_BYTE.search(text, start, end):
                damage.garbled += 1
            done = end
            yield record
        damage.skipped += _lines_with_content(text[done:])


def intact_objects(text: str, position: int = 0) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """The start, end and value of each outermost JSON object that parses."""
    false_starts = 0
    while opening := _OBJECT_START.search(text, position):
        try:
            value, position = _LENIENT.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            false_starts += 1
            position = opening.start() + 1
            if false_starts == _FALSE_STARTS_PER_LINE:  # Absurd nesting would be quadratic.
                false_starts = 0
                position = text.find("\n", position) + 1 or len(text)
        else:
            yield opening.start(), position, value


def parse_document(content: bytes, damage: Damage | None = None) -> Any:
    """A whole JSON document, however it was saved. Raises ValueError if it does not parse."""
    try:
        return msgspec.json.decode(content)
    except _UNDECODABLE:
        text = decode_text(content)
    try:
        document = _LENIENT.decode(text.strip(_PADDING))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if damage and "\ufffd" in text and text != content.decode(encoding_of(content), "ignore"):
        damage.garbled += 1
    return document


def decode_strictly(decoder: msgspec.json.Decoder[Record], content: bytes | msgspec.Raw) -> Record:
    """Decode what JavaScript would, which takes half an emoji or a stray byte. Or ValueError."""
    try:
        return decoder.decode(content)
    except _UNDECODABLE:
        text = bytes(content).decode("utf-8", "replace")
    try:
        return decoder.decode(replace_surrogates(json.dumps(json.loads(text), ensure_ascii=False)))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def read_bytes(path: str) -> bytes:
    with open_history(path) as file:
        return file.read()


def open_history(path: str) -> BinaryIO:
    """Open one of an agent's files for reading, unless that would hang or exhaust memory."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file", path)
    if status.st_size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, "larger than the limit of 1 GB; skipped", path)
    return open_unobtrusively(path)


def _whole_lines(file: BinaryIO) -> Iterator[bytes]:
    """The file as UTF-8, in chunks that end where a line does."""
    block = file.read(_CHUNK_BYTES)
    encoding = encoding_of(block)
    is_utf8 = encoding.startswith("utf-8")
    recoder = None if is_utf8 else codecs.getincrementaldecoder(encoding)("replace")
    unfinished: list[bytes] = []
    while block:
        if recoder:
            block = recoder.decode(block).encode("utf-8", "replace")
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1
        if end:
            chunk = b"".join([*unfinished, block[:end]])
            unfinished.clear()
            yield chunk
        if end < len(block):
            unfinished.append(block[end:])
        block = file.read(_CHUNK_BYTES)
    chunk = b"".join(unfinished)
    unfinished.clear()
    yield chunk


def _is_unfinished(lines: list[bytes]) -> bool:
    """Whether the lines stop inside a pretty-printed record, which must be parsed as a whole."""
    first = next((line for line in lines[:10] if line.strip()), b"")
    if first.removeprefix(codecs.BOM_UTF8).strip() != b"{":
        return False
    return lines[-1].rstrip() != b"}"


def _lines_with_content(text: str) -> int:
    return sum(1 for line in text.split("\n") if line.strip(_PADDING))
