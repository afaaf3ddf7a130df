"""Ranking on real coding chats: how often the right session is first, and among the first five.

HOME holds the chats as Copilot CLI logs. QUESTIONS is a JSON list of objects, each with a `kind`,
a `question`, and the ids of the sessions that answer it under `gold`.
"""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from embedded import embed_everything

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from copilot_hangar.core.model.session import Session
from copilot_hangar.core.sources.base import Home
from copilot_hangar.core.system.locations import Locations

WRITTEN = ("exact", "keywords", "paraphrase", "detail")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("home", type=Path, metavar="HOME")
parser.add_argument("questions", type=Path, metavar="QUESTIONS")
parser.add_argument("--cache", type=Path, help="a folder for Hangar's files, kept between runs")
parser.add_argument("--misses", action="store_true", help="list the questions that were not first")
parser.add_argument("--rerank", action="store_true", help="have `recall` match by meaning too")
parser.add_argument("--model", type=Path, help="a folder that holds the model, or it is downloaded")
arguments = parser.parse_args()
questions = json.loads(arguments.questions.read_text("utf-8"))


def measure(
    name: str, find: Callable[[str], Sequence[Session]], groups: list[Sequence[str]]
) -> None:
    places: dict[str, list[int]] = {}
    started = time.process_time()
    for each in questions:
        if any(each["kind"] in kinds for kinds in groups):
            ids = [session.id for session in find(each["question"])[:5]]
            place = next((n for n, found in enumerate(ids, 1) if found in each["gold"]), 99)
            places.setdefault(each["kind"], []).append(place)
            if arguments.misses and place > 1:
                print(f"    {place:>2} {each['kind']}: {each['question'][:120]}")
    seconds = (time.process_time() - started) / sum(map(len, places.values()))
    print(f"{name}, {seconds * 1000:.0f} ms a question")
    for kinds in groups:
        found = [place for kind in kinds for place in places.get(kind, ())]
        first, five = (sum(place <= most for place in found) / len(found) for most in (1, 5))
        print(f"  {' + '.join(kinds):<40} {len(found):>3}  hit@1 {first:4.0%}  hit@5 {five:4.0%}")


with tempfile.TemporaryDirectory() as scratch:
    hangar = Hangar(Home(arguments.home), Locations.inside(arguments.cache or Path(scratch)))
    hangar.refresh()
    if arguments.rerank:
        embed_everything(hangar, arguments.model)
    search, library = hangar.search, hangar.library()
    each_kind: list[Sequence[str]] = [[kind] for kind in (*WRITTEN, "error")]
    measure(
        "recall",
        lambda text: search.recall(text, None, 5, arguments.rerank).sessions,
        [*each_kind, WRITTEN],
    )
    measure("search", lambda text: search.search(text, None, 5).sessions, [WRITTEN[:2], ["error"]])
    measure(
        "the app's box",
        lambda text: search.begin(library, BuiltinView.ALL, text).all_matches().sessions,
        [*each_kind, WRITTEN],
    )
