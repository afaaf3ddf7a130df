"""Drives a real VS Code through `real_vscode.mjs`. It needs a network of its own, for its ports."""

import json
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from .world import put

PATIENCE_SECONDS = 60


class VsCode:
    def __init__(self, driver, work):
        self._driver, self._work = driver, work
        self.storages = work / "home/.local/share/code-server/User/workspaceStorage"
        self._folder = None

    def call(self, name, *arguments):
        print(json.dumps([name, *arguments], default=str), file=self._driver.stdin, flush=True)
        answer = json.loads(self._driver.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    def open(self, folder):
        """Open a folder, and return its storage, with the file that a desktop build puts there."""
        folder.mkdir(parents=True, exist_ok=True)
        self.call("open", folder)
        self._folder = folder
        descriptions = self.storages.glob("*/meta.json")
        (own,) = (path for path in descriptions if f'"{folder.name}"' in path.read_text("utf-8"))
        put(own.with_name("workspace.json"), json.dumps({"folder": folder.as_uri()}))
        return own.parent

    def follow(self, link):
        parts = urlsplit(link)
        assert (parts.netloc, unquote(parts.path)) == ("file", str(self._folder))
        self.call("openChat", *parse_qs(parts.query)["session"])

    def ask(self, prompt):
        """Send a prompt in the chat that is showing. Returns all that the model was sent for it."""
        log = put(self._work / "model.jsonl", "")
        self.call("ask", prompt)
        requests = [json.loads(line) for line in log.read_text("utf-8").splitlines()]
        return json.dumps([each for each in requests if each.get("tools")][-1]["messages"])

    def listed(self, storage):
        """The ids in a window's index, once the window has been closed."""
        self.call("closeWindow")
        index = json.loads(self.call("state", storage.name, "chat.ChatSessionStore.index"))
        return {id_ for id_, entry in index["entries"].items() if not entry.get("isEmpty")}

    def sees(self, words):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while words not in (text := self.call("text").replace("\xa0", " ")):
            assert time.monotonic() < deadline, text
            time.sleep(0.5)


@contextmanager
def running_vscode(tools, work):
    script = Path(__file__).with_suffix(".mjs")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([Path(tools, "node/bin/node"), script, tools, work], **pipes) as driver:
        yield VsCode(driver, work)
