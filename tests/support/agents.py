"""Stand-ins for the agents and the link openers, which note how they were run."""

import io
import json
import os
import subprocess
import sys
import zipfile
from importlib.resources import files

from .world import put

AWKWARD = "it's $(x) `y` #{z} #(w) #[v] ; é;"
_NAMES = ("copilot", "claude", "codex", "gemini", "opencode", "xdg-open", "open", "rundll32")


def put_program(path, script):
    """A program that runs some Python. On Windows it is built as pip builds a package's."""
    first_line = f"#!{sys.executable}\n"
    if os.name != "nt":
        put(path, first_line + script).chmod(0o755)
        return
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("__main__.py", script)
    launcher = files("pip._vendor.distlib").joinpath("t64.exe").read_bytes()
    put(path.with_suffix(".exe"), launcher + first_line.encode() + archive.getvalue())


class StandIn:
    def __init__(self, folder):
        self._folder, self._log = folder, put(folder / "runs.jsonl", "")
        self.does("if 'TMUX' in os.environ and sys.stdin.isatty(): input('The agent is waiting')")

    def does(self, code):
        """Give them some Python to run."""
        script = (
            "import json, os, sys\n"
            "sys.argv = [each for each in sys.argv if not each.startswith('url.dll,')]\n"
            "home = os.getenv('COPILOT_HOME')\n"
            "run = dict(folder=os.getcwd(), arguments=sys.argv[1:], home=home)\n"
            f"with open({str(self._log)!r}, 'a') as log:\n"
            f"    log.write(json.dumps(run) + '\\n')\n{code}\n"
        )
        for name in _NAMES:
            put_program(self._folder / name, script)

    def runs(self):
        return list(map(json.loads, self._log.read_text("utf-8").splitlines()))


def run_printed_line(world, *arguments):
    """Have Hangar print a command, and give that to the system's own shell."""
    world.configure("shell = 'cmd'" if os.name == "nt" else "")
    line = world.run(*arguments).stdout.strip()
    subprocess.run(line, shell=True, check=True, stdin=subprocess.DEVNULL)
