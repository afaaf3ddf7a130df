"""Reads a session straight from its source, with all the detail that a reader gives."""

from copilot_hangar.core.catalog.best_copy import read_best
from copilot_hangar.core.model.detail import FULL
from copilot_hangar.core.model.transcript import Question, total_usage
from copilot_hangar.core.sources.base import Home, Root, RootScan
from copilot_hangar.core.sources.registry import SOURCES
from copilot_hangar.core.system.sqlite import Databases


def root_scans(world):
    for source in SOURCES.values():
        for path in source.roots(Home(world.home)):
            root_scan = RootScan(Root(source.name, str(path)))
            source.scan(root_scan)
            for add_rows in root_scan.databases.values():
                add_rows(root_scan)
            yield root_scan


def read(world, session_id, detail=FULL):
    copies = [copy for each in root_scans(world) for copy in each.copies if copy.id == session_id]
    with Databases() as databases:
        return read_best(copies, databases, detail).transcript


def unread(world):
    """What is said of the files and tables that yield no sessions."""
    return [problem.cause for each in root_scans(world) for problem in each.unread]


def calls(transcript):
    return [call for message in transcript.messages for call in message.tool_calls]


def questions(transcript):
    parts = (part for message in transcript.messages for part in message.parts)
    return [(part.asked, part.reply) for part in parts if isinstance(part, Question)]


def todos(transcript):
    return [(todo.title, todo.status) for todo in transcript.todos]


def spent(transcript):
    total = total_usage(transcript.usage)
    return total and (total.input_tokens, total.output_tokens)


def said(session, role):
    """The text of one side's messages in the JSON of `show`."""
    return [message["content"] for message in session["messages"] if message["role"] == role]
