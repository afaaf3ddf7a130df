"""`hangar search Q --json`, with its check for changes, beside fast-resume's."""

import json
import statistics

from harness import History

history = History.from_arguments(__doc__)
history.output("hangar", "index")
history.output("fr", "--list")
planted = history.truth()[::500]
found = sum(
    [
        s["id"]
        for s in json.loads(history.output("hangar", "search", each["word"], "--json"))["sessions"]
    ]
    == [each["id"]]
    for each in planted
)
print(f"planted words found: {found} of {len(planted)}")
queries = {"a rare word": planted[0]["word"], "two common words": "token cache", "a prefix": "migr"}
for kind, query in queries.items():
    pairs = [
        (
            history.seconds("hangar", "search", query, "--json"),
            history.seconds("fr", "--json", query),
        )
        for _ in range(15)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"{kind}: hangar {ours:.3f} s, fast-resume {theirs:.3f} s, ratio {ours / theirs:.2f}")
