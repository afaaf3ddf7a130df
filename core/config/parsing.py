"""From the text of `config.toml` to its settings. A wrong key costs only that key."""

from __future__ import annotations

import re
import tomllib
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import HangarError, cause_of
from ..sources.registry import SOURCES
from ..system.globs import checked_glob
from . import Config, ExportSettings

_TABLES_BY_SOURCE = ("resume", "roots", "sources")
_TABLES = (*_TABLES_BY_SOURCE, "export", "keys")
_PATH_SETTINGS = ("exclude", "homes", "roots", "export")
_QUOTING_ADVICE = r"write a Windows path in single quotes, as in 'C:\src'"
_BACKSLASH_IN_DOUBLE_QUOTES = re.compile(r'"[^"\n]*\\[^\\"]')
_ESCAPED_CONTROL = re.compile(r"[\b\t\n\f\r]")


class ParsedConfig(Struct, frozen=True):
    config: Config
    mistakes: list[str]
    """Each names its cause."""
    rejected: list[tuple[str, ...]]
    """The keys that were left out, each as its path: ("sources", "gemni")."""


def parse_config(text: str) -> ParsedConfig:
    """Raises ValueError, with the cause, if the text is not TOML."""
    accepted: dict[str, Any] = {}
    mistakes, rejected = [], []
    for path, value in _single_settings(_load(text)):
        try:
            _check(path, value)
        except (msgspec.ValidationError, HangarError) as error:
            cause = str(error).replace("$.", "").replace("[...]", f".{path[-1]}").rstrip(".")
            mistakes.append(cause)
            rejected.append(path)
        else:
            _add(accepted, path, value)
    return ParsedConfig(msgspec.convert(accepted, Config), mistakes, rejected)


def _load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    except tomllib.TOMLDecodeError as error:
        cause = cause_of(error)
        is_about_escapes = any(word in cause for word in ("Unescaped", "hex value", "Escaped"))
        if is_about_escapes and _BACKSLASH_IN_DOUBLE_QUOTES.search(text):
            cause += f": {_QUOTING_ADVICE}"
        raise ValueError(cause) from error


def _single_settings(document: dict[str, Any]) -> list[tuple[tuple[str, ...], Any]]:
    """The smallest pieces that can be right or wrong: a table's keys, and each excluded glob."""
    settings: list[tuple[tuple[str, ...], Any]] = []
    for name, value in document.items():
        if name in _TABLES and isinstance(value, dict):
            settings += [((name, key), each) for key, each in value.items()]
        elif name == "exclude" and isinstance(value, list):
            settings += [((name,), [glob]) for glob in value]
        else:
            settings.append(((name,), value))
    return settings


def _check(path: tuple[str, ...], value: Any) -> None:
    name, key = path[0], path[-1]
    is_in_table = len(path) > 1
    if is_in_table and key in Config.__struct_fields__ and name != "keys":
        raise HangarError(f"`{key}` is under [{name}], but belongs above the first [table]")
    if name not in Config.__struct_fields__:
        raise HangarError(f"unknown setting `{name}`")
    if is_in_table and name == "export" and key not in ExportSettings.__struct_fields__:
        raise HangarError(f"unknown setting `export.{key}`")
    if is_in_table and name in _TABLES_BY_SOURCE and key not in SOURCES:
        raise HangarError(f"there is no source `{key}`, only {', '.join(SOURCES)}")
    config = msgspec.convert({name: {key: value} if is_in_table else value}, Config)
    if name in _PATH_SETTINGS:
        # In double quotes, "C:\temp" is valid TOML, but holds a tab.
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and _ESCAPED_CONTROL.search(text):
                raise HangarError(f"`{name}` holds a control character: {_QUOTING_ADVICE}")
    for glob in config.exclude:
        checked_glob(glob)


def _add(accepted: dict[str, Any], path: tuple[str, ...], value: Any) -> None:
    name = path[0]
    if len(path) > 1:
        accepted.setdefault(name, {})[path[1]] = value
    elif name == "exclude":
        accepted.setdefault(name, []).extend(glob.strip() for glob in value)
    else:
        accepted[name] = value
