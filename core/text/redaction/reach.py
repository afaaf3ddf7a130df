"""Where a secret is, and how far from its trigger one is looked for."""

from __future__ import annotations

from typing import NamedTuple

REACH = 6000
"""How many characters a rule may read on either side of its trigger."""


class Secret(NamedTuple):
    """The place of a secret in a text, and the name that it is replaced with."""

    start: int
    end: int
    kind: str
