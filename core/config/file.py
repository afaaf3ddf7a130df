"""Follows `config.toml` as it changes. A mistake in it never lets more history into the cache."""

from __future__ import annotations

import re
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import Problem, StorageError, cause_of
from ..sources.registry import SOURCES
from ..system.files import file_stamp, make_private_folder, read_file, write_atomically
from ..system.locations import Locations
from ..text.cleaning import decode_text
from . import Config

if TYPE_CHECKING:
    from .parsing import ParsedConfig

_LIMITS = ("sources", "exclude")
_MENTION_OF_LIMITS = re.compile(r"^(?![ \t]*#).*(?:sources|exclude)", re.MULTILINE | re.IGNORECASE)
_LAST_GOOD_STAYS = "the last good `sources` and `exclude` stay in force"
_NOTHING_IS_READ = "until it is mended, no history is read or cached"


class LoadedConfig(Struct, frozen=True):
    config: Config
    problems: list[Problem] = []


class _Limits(Struct, frozen=True):
    """The two settings that keep history out of the cache."""

    sources: dict[str, bool] = {}
    exclude: list[str] = []


class ConfigFile:
    def __init__(self, locations: Locations) -> None:
        self.path = locations.config_file
        self._last_good_path = locations.last_good_config_file
        self._lock = threading.Lock()
        self._stamp: tuple[int, int] | None = None
        self._loaded: LoadedConfig | None = None

    def current(self) -> LoadedConfig:
        """The same object until the file changes, which a process that runs for days must see."""
        with self._lock:
            stamp = file_stamp(self.path)
            if self._loaded is None or stamp != self._stamp:
                self._stamp, self._loaded = stamp, self._load()
            return self._loaded

    def save(self, name: str, value: str | bool) -> None:
        """Change one setting, and keep the user's comments."""
        import tomlkit  # Slow to import, and only writing needs it.

        try:
            text = decode_text(read_file(self.path)) if self.path.exists() else ""
            document = tomlkit.parse(text)
            document[name] = value
            make_private_folder(self.path.parent)
            write_atomically(self.path, tomlkit.dumps(document).encode())
        except (OSError, tomlkit.exceptions.TOMLKitError) as error:
            raise StorageError(f"{self.path}: {cause_of(error)}; `{name}` was not saved") from error

    def _load(self) -> LoadedConfig:
        try:
            text = decode_text(read_file(self.path))
        except OSError as error:
            is_absent = isinstance(error, FileNotFoundError | NotADirectoryError)
            if is_absent and not self.path.is_symlink():
                self._remember(None)
                return LoadedConfig(Config())
            return self._without_file(cause_of(error), may_set_limits=True)
        from .parsing import parse_config  # Many users have no file, and so need no TOML.

        try:
            parsed = parse_config(text)
        except ValueError as error:
            return self._without_file(str(error), bool(_MENTION_OF_LIMITS.search(text)))
        return self._with_rejected_keys(parsed)

    def _without_file(self, cause: str, may_set_limits: bool) -> LoadedConfig:
        last_good = self._last_good()
        if last_good and last_good != _Limits():
            config, effect = (
                _limited(Config(), last_good),
                f"using the defaults, but {_LAST_GOOD_STAYS}",
            )
        elif last_good is None and may_set_limits:
            config, effect = _reading_nothing(Config()), _NOTHING_IS_READ
        else:
            config, effect = Config(), "using the defaults"
        return LoadedConfig(config, [Problem(str(self.path), f"{cause}; {effect}")])

    def _with_rejected_keys(self, parsed: ParsedConfig) -> LoadedConfig:
        config, problems = parsed.config, []
        last_good = self._last_good()
        is_good = True
        for path, mistake in zip(parsed.rejected, parsed.mistakes, strict=True):
            effect = "ignored"
            is_limit = path in (("sources",), ("exclude",))
            is_switch = path[0] == "sources" and path[-1] in SOURCES
            if last_good and (is_limit or is_switch or _resembles_a_limit(path[-1])):
                config, effect = _limited(config, last_good), _LAST_GOOD_STAYS
                is_good = False
            elif is_limit or is_switch:
                config, effect = _reading_nothing(config), _NOTHING_IS_READ
                is_good = False
            problems.append(Problem(str(self.path), f"{mistake}; {effect}"))
        if is_good:
            self._remember(_Limits(config.sources, config.exclude))
        return LoadedConfig(config, problems)

    def _last_good(self) -> _Limits | None:
        try:
            return msgspec.json.decode(read_file(self._last_good_path), type=_Limits)
        except (OSError, ValueError):
            return None

    def _remember(self, limits: _Limits | None) -> None:
        """None stands for no file, which says nothing of what a first, broken one would mean."""
        if limits == self._last_good():
            return
        with suppress(OSError):
            # Removed first, so that a full disk leaves no limits rather than outdated ones.
            self._last_good_path.unlink(missing_ok=True)
            if limits:
                make_private_folder(self._last_good_path.parent)
                write_atomically(self._last_good_path, msgspec.json.encode(limits))


def _limited(config: Config, limits: _Limits) -> Config:
    """The config, also without what these limits leave out."""
    turned_off = {name: False for name, is_on in limits.sources.items() if not is_on}
    exclude = list(dict.fromkeys([*limits.exclude, *config.exclude]))
    return replace(config, sources=config.sources | turned_off, exclude=exclude)


def _reading_nothing(config: Config) -> Config:
    return replace(config, sources=dict.fromkeys(SOURCES, False))


def _resembles_a_limit(key: str) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(key.lower(), _LIMITS, cutoff=0.8))
