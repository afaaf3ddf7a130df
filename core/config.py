"""`config.toml`: reading it leniently, and changing it without losing the user's comments."""

from __future__ import annotations

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from .errors import HangarError, Problem, StorageError, cause_of
from .sources.base import Source
from .sources.registry import SOURCES
from .system.files import make_private_folder, write_atomically
from .system.globs import checked_glob
from .system.shells import Shell
from .text.cleaning import decode_text

Format = Literal["md", "json"]
FORMATS: tuple[Format, ...] = ("md", "json")


class ExportSettings(Struct, frozen=True, forbid_unknown_fields=True):
    folder: str = ""
    formats: Annotated[tuple[Format, ...], Meta(min_length=1)] = FORMATS
    interval: Annotated[float, Meta(ge=0, le=1e6)] = 5
    """The fewest seconds between two runs of a continuous export."""
    auto: bool = False
    """Whether the app exports everything while it is open."""


class Config(Struct, frozen=True):
    theme: str = "hangar-dark"
    keys: dict[str, str] = {}
    """Action name to key, or to several keys separated by commas."""
    rerank: bool = False
    """Whether `hangar recall` re-ranks with the optional model."""
    shell: Shell | None = None
    """The one that commands are quoted for. None works it out."""
    resume: dict[str, list[str]] = {}
    """By source, the arguments that resume a session, with {id}, {folder} and {link}."""
    export: ExportSettings = ExportSettings()
    homes: list[str] = []
    """More home folders to read, such as another machine's."""
    roots: dict[str, list[str]] = {}
    """More folders to read, by source."""
    exclude: list[str] | None = []
    """Globs of folders whose sessions are never cached. None if the setting could not be read."""
    sources: dict[str, bool] = {}
    """False turns one off."""

    def enabled_sources(self) -> dict[str, Source]:
        return {name: source for name, source in SOURCES.items() if self.sources.get(name, True)}


def load_config(path: Path) -> tuple[Config, list[Problem]]:
    """The settings in the file. Whatever is wrong with it is reported and left at its default."""
    try:
        table = tomllib.loads(decode_text(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Config(), []
    except (OSError, ValueError, RecursionError) as error:
        problem = Problem(str(path), f"{cause_of(error)}; using the defaults")
        return Config(exclude=_exclusions_in_broken(path)), [problem]
    accepted: dict[str, Any] = {}
    problems = []
    for name, value in table.items():
        if name not in Config.__struct_fields__:
            problems.append(Problem(str(path), f"unknown setting `{name}`; ignored"))
            continue
        try:
            _check(msgspec.convert({name: value}, Config))
        except (msgspec.ValidationError, HangarError) as error:
            problems.append(Problem(str(path), f"{str(error).replace('$.', '')}; ignored"))
            if name == "exclude":
                accepted[name] = None
        else:
            accepted[name] = value
    return msgspec.convert(accepted, Config), problems


def _exclusions_in_broken(path: Path) -> list[str] | None:
    """A typo on another line must not let excluded folders into the cache."""
    with suppress(OSError, ValueError, RecursionError, msgspec.ValidationError, HangarError):
        text = decode_text(path.read_bytes())
        for setting in re.findall(r"^exclude *= *\[.*?\](?= *(?:#|\r?$))", text, re.M | re.S)[:1]:
            return list(
                map(checked_glob, msgspec.convert(tomllib.loads(setting)["exclude"], list[str]))
            )
    return None


def _check(config: Config) -> None:
    for glob in config.exclude or ():
        checked_glob(glob)
    for name in {*config.roots, *config.resume, *config.sources} - SOURCES.keys():
        raise HangarError(f"there is no source `{name}`, only {', '.join(SOURCES)}")


def save_setting(path: Path, name: str, value: str) -> None:
    import tomlkit  # Slow to import, and only writing needs it.

    try:
        document = tomlkit.parse(decode_text(path.read_bytes()) if path.exists() else "")
        document[name] = value
        make_private_folder(path.parent)
        write_atomically(path, tomlkit.dumps(document).encode())
    except (OSError, tomlkit.exceptions.TOMLKitError) as error:
        raise StorageError(f"{path}: {cause_of(error)}; `{name}` was not saved") from error
