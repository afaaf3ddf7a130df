"""The shape of a Claude Code log: a rewind starts a new branch, and leaves the old one on disk."""

from __future__ import annotations

from ..parsing.values import as_dict, as_text, as_time
from .records import LogRecord, is_typed, slash_command

_NO_PARENT = -1


class Tree:
    """Knows each record by its place in the log, and holds none of their content."""

    def __init__(self, session_id: str | None) -> None:
        self.origin: str | None = None
        """The session that the first prompt was copied from, if the log names it."""
        self._session_id = session_id
        self._places: dict[str, int] = {}
        self._parents: list[int] = []
        self._prompts: set[int] = set()
        self._last_node = _NO_PARENT
        self._started_at: float | None = None
        self._copied: set[int] = set()
        self._foreign: dict[int, str] = {}
        self._has_own_records = False

    def add(self, record: LogRecord) -> bool:
        """Add the log's next record. False if it only repeats an earlier one."""
        place, uuid = len(self._parents), as_text(record.uuid)
        if uuid in self._places:
            self._parents.append(_NO_PARENT)
            return False
        text = record.user_text
        is_prompt = is_typed(text, record.origin) or bool(slash_command(text))
        self._parents.append(self._parent_of(record, is_prompt))
        if uuid:
            self._places[uuid] = self._last_node = place
            self._note_source(record, place, is_prompt)
            if is_prompt:
                self._prompts.add(place)
        elif record.type == "queue-operation" and not self._places:
            self._started_at = self._started_at or as_time(record.timestamp)
        return True

    def __contains__(self, uuid: str) -> bool:
        return uuid in self._places

    def rewound(self) -> set[int]:
        """The prompts that do not lead to the last prompt, and all that followed from them.

        Other side branches stay, since parallel calls, hooks and sub-agents make them too.
        """
        leading, place = set(), max(self._prompts, default=_NO_PARENT)
        while place != _NO_PARENT:
            leading.add(place)
            place = self._parents[place]
        rewound: set[int] = set()
        for place, parent in enumerate(self._parents):
            if place not in leading and (place in self._prompts or parent in rewound):
                rewound.add(place)
        return rewound

    def inherited(self) -> set[int]:
        """The records that a fork copied from its parent."""
        # If no record has the id of the file, the file was renamed rather than forked.
        return self._copied.union(self._foreign if self._has_own_records else ())

    def _parent_of(self, record: LogRecord, is_prompt: bool) -> int:
        """A parent that is absent, or that comes later and so closes a cycle, is the last node."""
        parent = as_text(record.parent_uuid) or as_text(record.logical_parent_uuid)
        if is_prompt and not parent:
            return _NO_PARENT
        # A tool's progress can be written turns later, and the next prompt then descends from it.
        if record.type == "progress" and as_dict(record.data).get("type") != "hook_progress":
            return self._last_node
        return self._places.get(parent, self._last_node)

    def _note_source(self, record: LogRecord, place: int, is_prompt: bool) -> None:
        source = as_text(as_dict(record.forked_from).get("sessionId"))
        written_in = as_text(record.session_id)
        if source or self._is_older_than_the_log(record):
            self._copied.add(place)
        if written_in == self._session_id:
            self._has_own_records = True
        elif written_in and self._session_id:
            self._foreign[place] = written_in
        if is_prompt and not self._prompts:
            self.origin = source or self._foreign.get(place)

    def _is_older_than_the_log(self, record: LogRecord) -> bool:
        """`--fork-session` marks nothing, but queues its prompt before it copies older replies."""
        if self._started_at is None or record.type != "assistant":
            return False
        return (as_time(record.timestamp) or self._started_at) < self._started_at
