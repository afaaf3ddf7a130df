"""A throwaway home folder, with ways to put history in it and to run Hangar on it."""

import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

from click.testing import CliRunner

from copilot_hangar.cli.main import hangar
from copilot_hangar.core.catalog.cache_folders import folder_of_this_format
from copilot_hangar.core.system.locations import Locations

DATA = Path(__file__).parents[1] / "data"
SAMPLES = DATA / "samples"
PROJECT = Path(__file__).parents[2]
HANGAR = [sys.executable, "-m", "copilot_hangar.cli"]
AT = "2026-03-04T10:00:00.000Z"
SHOP = "/home/dev/src/shop"


def lines(*records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


def event(kind, at=AT, **data):
    return {"type": kind, "data": data, "timestamp": at}


def exchange(prompt, answer="Done.", at=AT):
    return lines(
        event("user.message", at, content=prompt), event("assistant.message", at, content=answer)
    )


def ran(command, exit_code=0, output=""):
    call = {"toolCallId": command}
    return lines(
        event("tool.execution_start", **call, toolName="bash", arguments={"command": command}),
        event(
            "tool.execution_complete",
            **call,
            success=True,
            result={"content": output},
            shellExecution={"exitCode": exit_code},
        ),
    )


def edited(path):
    return lines(
        event("tool.execution_start", toolCallId=path, toolName="edit", arguments={"path": path}),
        event("tool.execution_complete", toolCallId=path, success=True),
    )


def request(prompt, answer="Done.", at=AT, **fields):
    timestamp = int(datetime.fromisoformat(at).timestamp() * 1000)
    message = {"text": prompt}
    return {"timestamp": timestamp, "message": message, "response": [{"value": answer}], **fields}


def snapshot(*requests, **fields):
    return lines({"kind": 0, "v": {"version": 3, "requests": requests, **fields}})


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def append(path, content):
    with path.open("ab") as file:
        file.write(content)


def sql(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def contents(folder):
    """Every file's hash and modification time."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path: (hashlib.sha256(path.read_bytes()).hexdigest(), path.stat().st_mtime_ns)
        for path in files
    }


class World:
    def __init__(self, home):
        self.home = home
        self.copilot = home / ".copilot"
        self.user = home / ".config/Code/User"
        self._made = 0

    @property
    def own(self):
        return Locations.for_this_user()

    @property
    def cache(self):
        """The folder of this release's cache."""
        return folder_of_this_format(self.own.cache_folder)

    def cache_holds(self, text):
        """Whether grep would find this text in the cache."""
        files = (path for path in self.own.cache_folder.rglob("*") if path.is_file())
        return any(text.encode() in path.read_bytes() for path in files)

    def add_sample(self, name):
        shutil.copytree(SAMPLES / name, self.home, dirs_exist_ok=True)

    def new_id(self):
        self._made += 1
        return f"{self._made:04x}abcd-0000-4000-8000-00000000{self._made:04x}"

    def cli(
        self, title=None, prompt="Why?", answer="Done.", *, more=b"", at=AT, id=None, **context
    ):
        """Write a Copilot CLI session, and return its id."""
        session_id = id or self.new_id()
        start = lines(event("session.start", at, context={"cwd": SHOP, **context}))
        put(self.log(session_id), start + exchange(prompt, answer, at) + more)
        name = f"name: {json.dumps(title, ensure_ascii=False)}\nuser_named: true\n" if title else ""
        put(self.log(session_id).with_name("workspace.yaml"), f"id: {session_id}\n{name}")
        return session_id

    def log(self, session_id):
        return self.copilot / "session-state" / session_id / "events.jsonl"

    def delete(self, session_id):
        shutil.rmtree(self.log(session_id).parent)

    def chat(
        self, content, *, id=None, uri=f"file://{SHOP}", storage="a1", user=None, suffix=".jsonl"
    ):
        """Write a VS Code chat, and return its id."""
        session_id = id or self.new_id()
        folder = (user or self.user) / "workspaceStorage" / storage
        put(folder / "workspace.json", json.dumps({"folder": uri}))
        put(folder / "chatSessions" / f"{session_id}{suffix}", content)
        return session_id

    def configure(self, text):
        put(self.own.config_file, text)

    def run(self, *arguments, code=0, input=None):
        words = list(map(str, arguments))
        result = CliRunner().invoke(hangar, words, input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def sessions(self, *arguments):
        return self.json("list", *arguments)["sessions"]

    def ids(self, *arguments):
        return [session["id"] for session in self.sessions(*arguments)]

    def show(self, session_id, *arguments):
        (session,) = self.json("show", session_id, *arguments)["sessions"]
        return session

    def file(self, name, *session_ids):
        """Create a workspace with these sessions in it."""
        self.run("workspace", "create", name)
        if session_ids:
            self.run("workspace", "assign", name, *session_ids)

    def workspaces(self):
        listed = self.json("workspace", "list")["workspaces"]
        return {each["name"]: each["sessionCount"] for each in listed}

    def spawn(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([*HANGAR, *arguments], env=dict(os.environ), **pipes | options)
