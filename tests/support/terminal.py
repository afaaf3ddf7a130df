"""A real terminal: a tmux server of the test's own."""

import os
import shlex
import subprocess
import time

PATIENCE_SECONDS = 30


class Terminal:
    def __init__(self, socket):
        self.patience_seconds = PATIENCE_SECONDS
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(socket)]

    def tmux(self, *arguments):
        command = [*self._tmux, *arguments]
        # readline sets COLUMNS behind os.environ's back, and the app would obey it.
        options = {"env": dict(os.environ), "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, **options, check=False).stdout

    def start(self, command, size=(120, 32)):
        script = f"{shlex.join(command)}; echo exited $?; sleep 600"
        self.tmux("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]), script)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    @property
    def text(self):
        return self.tmux("capture-pane", "-p")

    def until(self, condition):
        deadline = time.monotonic() + self.patience_seconds
        while not condition():
            assert time.monotonic() < deadline, self.text
            time.sleep(0.05)

    def sees(self, text):
        self.until(lambda: text in self.text)
