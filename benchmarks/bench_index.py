"""The first full index, beside fast-resume's."""

import statistics

from harness import History

history = History.from_arguments(__doc__)
commands = {"hangar": ("hangar", "index"), "fast-resume": ("fr", "--rebuild", "--list")}
runs: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
history.output("hangar", "index", "--rebuild")  # So that neither program reads a cold disk.
for _ in range(3):
    history.forget()
    for name, command in commands.items():
        runs[name].append(history.seconds_and_peak(*command))
medians = {name: statistics.median(seconds for seconds, _ in each) for name, each in runs.items()}
for name, each in runs.items():
    print(f"{name}: {medians[name]:.1f} s, peak {max(peak for _, peak in each):.0f} MB")
print(f"ratio: {medians['hangar'] / medians['fast-resume']:.2f}")
