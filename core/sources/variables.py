"""The environment variables that say where Hangar's and the agents' files are."""

from __future__ import annotations

from .base import Home
from .registry import SOURCES

_HANGAR_VARIABLES = ("HANGAR_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
_NOT_FROM_HERE = ("OPENCODE_DB",)
"""A relative path in these starts from the agent's own folder, and not from the current one."""

LOCATION_VARIABLES = (
    *_HANGAR_VARIABLES,
    *(name for source in SOURCES.values() for name in source.location_variables),
)


def location_variables(home: Home) -> dict[str, str]:
    """Those that are set, with values that mean the same in any folder."""
    return {
        name: value if name in _NOT_FROM_HERE else str(home.folder(name, ""))
        for name in LOCATION_VARIABLES
        if (value := home.variables.get(name))
    }
