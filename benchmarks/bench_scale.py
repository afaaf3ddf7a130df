"""Indexing ten times as much, with Copilot CLI and VS Code mixed. Needs about 13 GB of disk."""

from harness import History

for sessions in (10_000, 100_000):
    history = History.generated(sessions, vscode_share=0.3)
    history.forget()
    seconds, peak = history.seconds_and_peak("hangar", "index")
    search = min(history.seconds("hangar", "search", "token cache", "--json") for _ in range(3))
    print(f"{sessions:,}: index {seconds:.1f} s, peak {peak:.0f} MB; search {search:.2f} s")
