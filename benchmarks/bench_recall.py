"""Recall on LoCoMo (Maharana et al., 2024), whose questions and evidence labels are its authors'.

The data is CC BY-NC 4.0 and is not in this repository: get it from snap-research/LoCoMo. Each
conversation becomes a Copilot CLI history, and each question that has evidence is asked verbatim.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
import time
from datetime import datetime
from pathlib import Path
from typing import Any

from embedded import embed_everything

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.sources.base import Home
from copilot_hangar.core.system.locations import Locations


def write_history(home: Path, conversation: dict[str, Any]) -> None:
    for name, turns in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            at = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            events = (
                {
                    "type": "assistant.message" if number % 2 else "user.message",
                    "data": {"content": f"{turn['speaker']}: {turn['text']}"},
                    "timestamp": at.isoformat(),
                }
                for number, turn in enumerate(turns)
            )
            log = home / ".copilot/session-state" / name / "events.jsonl"
            log.parent.mkdir(parents=True)
            log.write_text("\n".join(map(json.dumps, events)))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="LoCoMo's JSON file")
parser.add_argument("--rerank", action="store_true")
parser.add_argument("--model", type=Path, help="a folder that holds the model, or it is downloaded")
arguments = parser.parse_args()
asked = first = top_five = 0
seconds = 0.0
for sample in json.loads(arguments.data.read_text("utf-8")):
    with tempfile.TemporaryDirectory() as folder:
        write_history(Path(folder), sample["conversation"])
        hangar = Hangar(Home(Path(folder)), Locations.inside(Path(folder, "hangar")))
        hangar.refresh()
        if arguments.rerank:
            embed_everything(hangar, arguments.model)
        for item in sample["qa"]:
            evidence = {f"session_{n}" for n in re.findall(r"D(\d+):", " ".join(item["evidence"]))}
            if evidence:
                started = time.perf_counter()
                results = hangar.search.recall(item["question"], None, 5, arguments.rerank)
                seconds += time.perf_counter() - started
                ids = [session.id for session in results.sessions]
                asked += 1
                first += not evidence.isdisjoint(ids[:1])
                top_five += not evidence.isdisjoint(ids)
print(f"{asked} questions: hit@1 {first / asked:.1%}, hit@5 {top_five / asked:.1%}")
print(f"{seconds / asked * 1000:.0f} ms a question")
