"""Everyday shapes of secrets, also as tools print them, and the text that only resembles one."""

import base64
import json
import random
import re
import string
import uuid
from pathlib import Path

import pytest

from copilot_hangar.core.text.redaction import commands, make_safe, names, places, redact, tokens
from support import secret_shapes

DATA = Path(__file__).parents[1] / "data" / "secrets"
ALPHANUMERIC = string.ascii_letters + string.digits
SLOTS = {
    "password": lambda rng: "Tr0ub4dor" + "".join(rng.choices(ALPHANUMERIC, k=5)),
    "word": lambda rng: "correcthorse",
    "digits": lambda rng: "".join(rng.choices(string.digits, k=8)),
    "hex": lambda rng: rng.randbytes(16).hex(),
    "base64": lambda rng: base64.b64encode(rng.randbytes(32)).decode(),
    "token": lambda rng: "".join(rng.choices(ALPHANUMERIC, k=40)),
    "uuid": lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
}


def each_line(text, start):
    return "\n".join(start.format(n) + line for n, line in enumerate(text.split("\n"), 8))


PRINTINGS = {
    "alone": lambda text: text,
    "in a code block": lambda text: f"It's this:\n```\n{text}\n```\nWhy?",
    "with CRLF": lambda text: f"{text}\n".replace("\n", "\r\n"),
    "added": lambda text: each_line(text, "+"),
    "removed": lambda text: each_line(text, "-"),
    "numbered": lambda text: each_line(text, "{:6}\t"),
    "viewed": lambda text: each_line(text, "{}. "),
    "found by grep": lambda text: each_line(text, "app/a.txt:{}:"),
    "in JSON": lambda text: json.dumps({"output": f"first\n{text}\nlast"}),
}


def listed(name):
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("# ")]


def filled(shape):
    rng = random.Random(shape)
    values = {slot: make(rng) for slot, make in SLOTS.items()}
    text = re.sub(r"«(\w+)»", lambda slot: values[slot[1]], shape)
    return text, [values[slot] for slot in re.findall(r"«(\w+)»", shape)]


SECRETS = [
    *map(filled, listed("shapes.txt")),
    *((shape % value, [value]) for shape, value in secret_shapes.SECRETS),
]
ORDINARY = [*listed("ordinary.txt"), *secret_shapes.ORDINARY]


def shows_part_of(text, values):
    parts = (value[start : start + 8] for value in values for start in range(len(value) - 7))
    return any(part in text for part in parts)


@pytest.mark.parametrize("printed", PRINTINGS.values(), ids=PRINTINGS)
def test_no_eight_characters_of_a_secret_survive(printed):
    results = [(redact(printed(text)), values) for text, values in SECRETS]
    assert [text for text, values in results if shows_part_of(text, values)] == []


@pytest.mark.parametrize("printed", PRINTINGS.values(), ids=PRINTINGS)
def test_ordinary_text_is_unchanged(printed):
    assert [redact(text) for text in map(printed, ORDINARY) if redact(text) != text] == []


def test_redacting_twice_changes_nothing_more():
    once = [make_safe(text) for text, _ in SECRETS]
    assert [make_safe(text) for text in once] == once


def test_each_rule_hides_just_what_its_examples_mark():
    for rule in (*tokens.RULES, *places.RULES, *commands.RULES, *names.FORMS):
        assert rule.examples
        for example in rule.examples:
            hidden = re.sub(r"\[redacted:[\w-]+\]", "█", redact(re.sub("[«»]", "", example)))
            assert hidden == re.sub("«[^»]+»", "█", example)


def test_each_rule_finds_its_own_examples():
    """Otherwise a broken rule could hide behind another that covers its examples."""
    for rule in (*tokens.RULES, *places.RULES, *commands.RULES):
        for example in rule.examples:
            text = re.sub("[«»]", "", example)
            starts = [text.lower().find(trigger.lower()) for trigger in rule.triggers]
            assert any(rule.find(text, start) for start in starts if start >= 0), example
