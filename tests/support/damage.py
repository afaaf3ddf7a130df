"""Ways to spoil a real file, and a way to put the result through every parser."""

import json
from contextlib import suppress

import msgspec

from copilot_hangar.core.model.detail import FULL
from copilot_hangar.core.model.transcript import Transcript, rewrite_text
from copilot_hangar.core.sources.base import Root, StoredKind, StoredSession
from copilot_hangar.core.sources.claude import reader as claude
from copilot_hangar.core.sources.codex import reader as codex
from copilot_hangar.core.sources.copilot.events import read_events
from copilot_hangar.core.sources.copilot.metadata import read_metadata
from copilot_hangar.core.sources.gemini import reader as gemini
from copilot_hangar.core.sources.vscode.chat import read_chat
from copilot_hangar.core.system.sqlite import Databases
from copilot_hangar.core.text.redaction import make_safe

WRONG_VALUES = [None, True, -1, 1e300, 10**30, "", "text", [], [[]], [None], {}, {"value": {}}]


def cut(content, chance):
    return content[: chance.randrange(len(content) + 1)]


def drop(content, chance):
    start = chance.randrange(len(content) + 1)
    return content[:start] + content[start + chance.randrange(1, 2000) :]


def splice(content, chance):
    start, place = (chance.randrange(len(content) + 1) for _ in range(2))
    return content[:place] + content[start : start + chance.randrange(500)] + content[place:]


def scribble(content, chance):
    place = chance.randrange(len(content) + 1)
    noise = chance.choice([chance.randbytes(20), bytes(100), b"\n", b'"', b"{", b"\xff"])
    return content[:place] + noise + content[place + len(noise) :]


def mistype(content, chance):
    """Valid JSON, in which some values are not what the format says."""

    def spoil(value):
        if chance.random() < 0.03:
            return chance.choice(WRONG_VALUES)
        if isinstance(value, dict):
            return {key: spoil(each) for key, each in value.items()}
        return list(map(spoil, value)) if isinstance(value, list) else value

    spoilt = content.split(b"\n")
    for number, line in enumerate(spoilt):
        with suppress(ValueError):
            if chance.random() < 0.5:
                spoilt[number] = json.dumps(spoil(json.loads(line))).encode()
    return b"\n".join(spoilt)


def corruptions(content, chance, count):
    for _ in range(count):
        damaged = content
        for harm in chance.choices([cut, drop, splice, scribble, mistype], k=chance.randint(1, 4)):
            damaged = harm(damaged, chance)
        yield damaged


def read_every_way(content, folder):
    """Raises if any parser does, or gives a value that is not of the type that it declares."""
    log, flat = folder / "chat.jsonl", folder / "chat.json"
    log.write_bytes(content)
    flat.write_bytes(content)
    transcripts = [
        read_events(str(log), FULL),
        read_chat(str(log), FULL),
        read_chat(str(flat), FULL),
    ]
    transcripts += [claude.read_session(log, FULL), gemini.read_session(log, FULL)]
    with Databases() as databases:
        transcripts.append(
            codex.read_session(
                StoredSession(Root("codex", str(folder)), "id", StoredKind.LOG, str(log), 0),
                databases,
                FULL,
            )
        )
    with suppress(ValueError):  # Its way of saying that this is not YAML.
        transcripts.append(read_metadata(str(log)).facts)
    encoded = msgspec.msgpack.encode([rewrite_text(each, make_safe) for each in transcripts])
    return msgspec.msgpack.decode(encoded, type=list[Transcript])
