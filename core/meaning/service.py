"""Searching by meaning, as the rest of the core uses it."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..catalog.catalog import Catalog
from ..config.file import ConfigFile
from ..errors import Problem
from ..model.progress import Progress
from ..sources.base import Home
from ..text.cleaning import sanitise
from .model_files import MODEL, MeaningError, ModelFiles
from .vectors import Backlog, VectorStore
from .worker import forget_failure, last_failure, start_worker

_SECONDS_WAITED = 0.25
# A live session changes all the time, and each worker has to load the model.
_SECONDS_BETWEEN_WORKERS = 30


class Likeness(Struct, frozen=True):
    """How close each session comes to a question."""

    cosines: dict[int, float]
    """By key."""
    places: dict[int, int]
    """By key, the place of the closest turn among the session's vectors."""


class Meaning:
    def __init__(self, catalog: Catalog, config_file: ConfigFile, cache: Path, home: Home) -> None:
        self._catalog, self._config_file, self._cache, self._home = (
            catalog,
            config_file,
            cache,
            home,
        )
        self._next_worker_at = 0.0

    @property
    def is_on(self) -> bool:
        return self._config_file.current().config.rerank

    def is_ready(self) -> bool:
        """Whether it is turned on, and can answer without a download."""
        return self.is_on and not self.problems() and self.files().are_present()

    def files(self) -> ModelFiles:
        named = self._config_file.current().config.rerank_model
        if not named:
            return ModelFiles(self._cache / "models" / MODEL.partition("/")[2], may_download=True)
        return ModelFiles(self._home.expand(named), may_download=False)

    def problems(self) -> list[Problem]:
        """Why it cannot work, if it is turned on."""
        if not self.is_on:
            return []
        try:
            self.files().check()
        except MeaningError as error:
            return [Problem("rerank", str(error))]
        failure = last_failure(self._store())
        return [Problem("rerank", failure)] if failure else []

    def keep_up(self) -> None:
        """If it is turned on, have what changed embedded in the background."""
        if self.is_on and time.monotonic() >= self._next_worker_at:
            with suppress(MeaningError):  # `problems` gives the cause.
                self.files().check()
                self._start_worker_if_behind()

    def catch_up_briefly(self) -> int:
        """Embed for a moment, and leave the rest to a worker. Returns how many sessions that is."""
        backlog = self._store().backlog()
        steps = self._embedding(backlog)
        deadline = time.monotonic() + _SECONDS_WAITED
        for done in steps:
            if time.monotonic() > deadline:
                self._start_worker_if_behind()
                return len(backlog.revisions) - done
        return 0

    def catch_up(self, progress: Progress) -> None:
        """Embed all that changed, however long that takes."""
        backlog = self._store().backlog()
        if self.is_on:  # Then a worker has begun with the newest, and the two meet in the middle.
            backlog = replace(backlog, revisions=dict(reversed(backlog.revisions.items())))
        for done in self._embedding(backlog):
            progress(done, len(backlog.revisions))

    def likeness(self, question: str, keys: Collection[int]) -> Likeness:
        """For those of these sessions that have been embedded."""
        from .model import closeness, loaded_model

        wanted = loaded_model(self.files().folder).vector(sanitise(question))
        likeness = Likeness({}, {})
        for key, vectors in self._store().every_session():
            if key in keys:
                likeness.cosines[key], likeness.places[key] = closeness(wanted, vectors)
        return likeness

    def closest_turn(self, likeness: Likeness, key: int) -> int | None:
        place, turns = likeness.places.get(key), self._store().of_session(key).turns
        return turns[place] if place is not None and place < len(turns) else None

    def _embedding(self, backlog: Backlog) -> Iterator[int]:
        from .embedding import embed
        from .model import loaded_model

        model = loaded_model(self.files().folder)
        forget_failure(self._store())
        return embed(self._store(), backlog, model)

    def _start_worker_if_behind(self) -> None:
        if self._store().backlog().revisions:
            self._next_worker_at = time.monotonic() + _SECONDS_BETWEEN_WORKERS
            start_worker(self._store(), self.files())

    def _store(self) -> VectorStore:
        return VectorStore(self._catalog.path)
