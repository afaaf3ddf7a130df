"""How fast the text of a history's Copilot CLI logs is redacted, and text made of near misses."""

import json
import time

from harness import History

from copilot_hangar.core.text.redaction import redact


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def report(label, texts):
    start = time.process_time()
    for text in texts:
        redact(text)
    seconds, megabytes = time.process_time() - start, sum(map(len, texts)) / 1e6
    print(f"{label}: {megabytes:.1f} MB in {seconds:.2f} s, {megabytes / seconds:.2f} MB/s")


history = History.from_arguments(__doc__)
logs = sorted(history.home.glob(".copilot/session-state/*/events.jsonl"))[:1000]
records = (json.loads(line) for log in logs for line in log.read_bytes().splitlines())
report("history", [text for each in records for text in strings_in(each) if len(text) > 40])
for unit in ("token=", "password:", "sig="):
    report(f"{unit} repeated", [unit * 20_000])
