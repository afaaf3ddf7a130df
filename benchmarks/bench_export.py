"""A first export of everything, a run with no change, and a run after one session grew."""

import shutil

from harness import History

history = History.from_arguments(__doc__)
folder = history.home / "exported"
shutil.rmtree(folder, ignore_errors=True)
history.output("hangar", "index")
export = ("hangar", "export", "--to", str(folder))
print("first export: {:.1f} s, peak {:.0f} MB".format(*history.seconds_and_peak(*export)))
again, refresh = (
    min(history.seconds(*each) for _ in range(5)) for each in (export, ("hangar", "index"))
)
print(f"with no change: {again:.2f} s; a refresh alone {refresh:.2f} s")
with history.one_session_grown():
    print(f"after one session grew: {history.seconds(*export):.1f} s")
shutil.rmtree(folder)
