"""Spreads a large refresh over worker processes.

These are plain subprocesses, because `multiprocessing` re-imports the caller's main module and
fails while Textual holds stderr. A worker ends when its input does, even if Hangar was killed.
"""

from __future__ import annotations

import gc
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO

import msgspec

from .jobs import ReadJob, Summary, summarise_all

_BATCH_SIZE = 20
_JOBS_PER_WORKER = 100
_MAX_WORKERS = 4
_LENGTH_BYTES = 8


def summarise_in_batches(jobs: Sequence[ReadJob]) -> Iterator[list[Summary]]:
    """Summaries in the order of the jobs. Only a few batches are ever held in memory."""
    batches = [jobs[start : start + _BATCH_SIZE] for start in range(0, len(jobs), _BATCH_SIZE)]
    count = min(len(jobs) // _JOBS_PER_WORKER, os.cpu_count() or 1, _MAX_WORKERS)
    if not count:
        yield from map(summarise_all, batches)
        return
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def run(batch: Sequence[ReadJob]) -> list[Summary]:
        worker = idle.get()
        try:
            return _ask(worker, batch)
        except (OSError, EOFError):  # The worker died; the work still has to be done.
            return summarise_all(batch)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for _ in range(count):
            worker = _start_worker()
            stack.callback(_stop, worker)
            idle.put(worker)
        threads = stack.enter_context(ThreadPoolExecutor(count))
        pending: deque[Future[list[Summary]]] = deque()
        for batch in batches:
            pending.append(threads.submit(run, batch))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker() -> subprocess.Popen[bytes]:
    # -P keeps the current folder, which may be anyone's project, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        worker.communicate()


def _ask(worker: subprocess.Popen[bytes], batch: Sequence[ReadJob]) -> list[Summary]:
    assert worker.stdin and worker.stdout
    _send(worker.stdin, batch)
    return msgspec.msgpack.decode(_receive(worker.stdout), type=list[Summary])


def _send(pipe: IO[bytes], value: object) -> None:
    message = msgspec.msgpack.encode(value)
    pipe.write(len(message).to_bytes(_LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    message = pipe.read(length)
    if not message or len(message) < length:
        raise EOFError
    return message


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # Parsing makes many objects and few cycles.
    if sys.platform != "win32":
        os.nice(5)  # The list should stay smooth while it fills.
    with suppress(EOFError, BrokenPipeError):
        while True:
            jobs = msgspec.msgpack.decode(_receive(sys.stdin.buffer), type=list[ReadJob])
            _send(sys.stdout.buffer, summarise_all(jobs))


if __name__ == "__main__":
    _serve()
