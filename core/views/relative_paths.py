"""Takes the project's and the author's folders out of a session's text, however they are spelt."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

from ..model.session import Session
from ..model.transcript import Transcript
from ..system.paths import comparable, is_inside, is_on_windows

_SEPARATOR = r"(?:/|\\{1,4}|%2[Ff]|%5[Cc])"
_END_OF_NAME = r"(?![\w-]|\.\w)"
# After a word, a path is the rest of a longer one, unless that word is an escape or a flag.
_START_OF_PATH = r"(?:(?<![\w.~-])|(?<=\\[nt])|(?<= -[A-Za-z])|(?<=[ ][ab])(?=/))"
_WSL_SHARE = r"(?:[\\/]{2,4}wsl(?:\.localhost|\$)[\\/]{1,2}[\w.-]+)?"
_USUAL_HOME = re.compile(r"(?:/mnt/[a-z]/users|(?:/var|/export)?/home|/Users)/[^/]+|/root(?=/|$)")


class RelativePaths:
    """Names what is in the session's folder from there, and the rest of a home folder from `~`."""

    def __init__(
        self, session: Session, own_homes: Iterable[str], paths: Iterable[str] = ()
    ) -> None:
        """`paths` may give away more homes, such as that of a container or a remote machine."""
        places = filter(None, (session.folder, session.root, *session.later_folders, *paths))
        guessed = (_USUAL_HOME.match(comparable(place)) for place in places)
        homes = {*map(comparable, own_homes), *(each[0] for each in guessed if each)} - {"/"}
        folder = comparable(session.folder or "/")
        self.has_project = folder != "/" and not any(is_inside(home, folder) for home in homes)
        """False if the session's folder is a home folder, whose name is its owner's."""
        self._folder = _folder_pattern(folder) if self.has_project else None
        self._homes = [_home_pattern(home) for home in sorted(homes, key=len, reverse=True)]

    def __call__(self, text: str) -> str:
        if self._folder:
            text = self._folder.sub(_from_folder, text)
        for home in self._homes:
            text = home.sub("~", text)
        return text


def paths_used(transcript: Transcript) -> set[str]:
    """The files that a session read, changed or was given."""
    messages = transcript.messages
    calls = (call for message in messages for call in message.all_tool_calls())
    attached = {path for message in messages for path in message.attachments}
    return attached.union(path for call in calls for path in call.files)


def _from_folder(found: re.Match[str]) -> str:
    is_after_a_word = found.string[found.start() - 1 : found.start()] in ("a", "b")
    return "/" if is_after_a_word else "" if found["slash"] else "."


def _folder_pattern(folder: str) -> re.Pattern[str]:
    inside = rf"(?P<slash>{_SEPARATOR}(?=[\w.*@$(\[]))?"
    return re.compile(f"{_START_OF_PATH}{_spellings(folder)}{_END_OF_NAME}{inside}")


def _home_pattern(home: str) -> re.Pattern[str]:
    if home.count("/") < 2:  # "/root" is also a plain name, inside other paths.
        return re.compile(f"{_START_OF_PATH}{_spellings(home)}{_END_OF_NAME}")
    # Claude Code names its own folders after the project's path, with dashes.
    dashed = re.sub(r"\W", "-", re.sub(r"^/mnt/([a-z])/", r"\1:/", home))
    return re.compile(rf"{_spellings(home)}{_END_OF_NAME}|(?<![\w-])(?i:{dashed})(?=-)")


def _spellings(path: str) -> str:
    """A pattern for a comparable path as a path, as a URL and as an escaped string."""
    names, start = path.strip("/").split("/"), _WSL_SHARE
    if drive := re.match(r"/mnt/([a-z])/", path):
        names, start = names[2:], rf"(?:/?{drive[1]}(?::|%3A)|(?:/mnt|/cygdrive)?/{drive[1]})"
    elif path.startswith("//"):
        start = _SEPARATOR
    spelt = (f"{_SEPARATOR}(?:{re.escape(name)}|{re.escape(quote(name))})" for name in names)
    pattern = f"(?:file://)?{start}{''.join(spelt)}"
    return f"(?i:{pattern})" if is_on_windows(path) else pattern
