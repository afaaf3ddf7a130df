"""Replaces secrets with `[redacted:<kind>]`.

`tokens`, `places` and `names` are the tables of rules, `values` tells secrets from code and
placeholders, and `scanner` runs the rules where their triggers occur.
"""

from .redactor import all_made_safe, head_and_tail, make_safe, redact

__all__ = ["all_made_safe", "head_and_tail", "make_safe", "redact"]
