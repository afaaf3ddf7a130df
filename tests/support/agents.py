"""Stand-ins for the agents and the link openers, which note how they were run."""

import json
import os
import sys

import pytest

from .world import put

posix_only = pytest.mark.skipif(os.name == "nt", reason="the stand-in agent is a POSIX script")
AWKWARD = "it's $(x) `y` #{z} #(w) #[v] ; é;"
_NAMES = ("copilot", "claude", "codex", "gemini", "opencode", "xdg-open", "open")


class StandIn:
    def __init__(self, folder):
        self._folder, self._log = folder, put(folder / "runs.jsonl", "")
        self.does("if sys.stdin.isatty(): input('The agent is waiting')")

    def does(self, code):
        """Give them some Python to run."""
        script = (
            f"#!{sys.executable}\nimport json, os, sys\n"
            "home = os.getenv('COPILOT_HOME')\n"
            "run = dict(folder=os.getcwd(), arguments=sys.argv[1:], home=home)\n"
            f"with open({str(self._log)!r}, 'a') as log:\n"
            f"    log.write(json.dumps(run) + '\\n')\n{code}\n"
        )
        for name in _NAMES:
            put(self._folder / name, script).chmod(0o755)

    def runs(self):
        return list(map(json.loads, self._log.read_text().splitlines()))
