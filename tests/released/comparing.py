"""Comparing JSON in a way that lets fields be added, and nothing else."""

import json


def assert_holds(actual, pinned):
    # As text, since in Python `True == 1` and `1 == 1.0`, which a script would tell apart.
    assert _as_text(_without_additions(actual, pinned)) == _as_text(pinned)


def _as_text(value):
    return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False)


def _without_additions(actual, pinned):
    if isinstance(actual, dict) and isinstance(pinned, dict):
        return {
            key: _without_additions(actual[key], pinned[key]) for key in pinned if key in actual
        }
    if isinstance(actual, list) and isinstance(pinned, list) and len(actual) == len(pinned):
        return list(map(_without_additions, actual, pinned))
    return actual
