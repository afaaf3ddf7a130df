"""The settings of `config.toml`, and their defaults."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..sources.base import Source
from ..sources.registry import SOURCES
from ..system.shells import Shell

Format = Literal["md", "json", "html"]
FORMATS: tuple[Format, ...] = ("md", "json", "html")
DEFAULT_FORMATS: tuple[Format, ...] = ("md", "json")
AUTOMATIC_THEME = "auto"
"""Stands for Hangar's dark theme or its light one, whichever suits the terminal."""


class ExportSettings(Struct, frozen=True):
    folder: str = ""
    formats: Annotated[tuple[Format, ...], Meta(min_length=1)] = DEFAULT_FORMATS
    interval: Annotated[float, Meta(ge=0, le=1e6)] = 5
    """The fewest seconds between two runs of a continuous export."""
    auto: bool = False
    """Whether the app exports everything while it is open."""


class Config(Struct, frozen=True):
    theme: str = AUTOMATIC_THEME
    keys: dict[str, str] = {}
    """Action name to key, or to several keys separated by commas."""
    rerank: bool = False
    """Whether questions are also matched by meaning, with the optional model."""
    rerank_model: str = ""
    """A folder that holds that model. Without one, it is downloaded."""
    notify: bool = False
    """Whether the app rings and notifies when a session starts to wait, or finishes."""
    shell: Shell | None = None
    """The shell that commands are quoted for. With None, Hangar works it out."""
    resume: dict[str, list[str]] = {}
    """By source, the arguments that resume a session, with {id}, {folder} and {link}."""
    export: ExportSettings = ExportSettings()
    homes: list[str] = []
    """More home folders to read, such as another machine's."""
    roots: dict[str, list[str]] = {}
    """More folders to read, by source."""
    exclude: list[str] = []
    """Globs of folders whose sessions are never cached."""
    sources: dict[str, bool] = {}
    """By source, whether it is read. One that is not named is."""

    def enabled_sources(self) -> dict[str, Source]:
        return {name: source for name, source in SOURCES.items() if self.sources.get(name, True)}
