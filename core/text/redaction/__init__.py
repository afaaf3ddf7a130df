"""Replaces secrets with `[redacted:<kind>]`.

`tokens`, `places`, `commands` and `names` are the tables of rules. `values` and `judging` tell
secrets from code and placeholders, and `scanner` runs the rules where their triggers occur.
"""

from .redactor import all_made_safe, head_and_tail, make_safe, redact, redact_noting

__all__ = ["all_made_safe", "head_and_tail", "make_safe", "redact", "redact_noting"]
