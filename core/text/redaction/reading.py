"""Reads the value that follows a name: where it ends, and in what kind of text it stands."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from .reach import REACH
from .rule import GUTTER, compiled
from .values import words_of


class Syntax(Enum):
    """Where a value stands, which says what else than a secret it could be."""

    SETTING = auto()
    """In a variable, a connection string or a URL, where it could only be a placeholder."""
    QUOTED = auto()
    """In a string, where it could be a label or a message."""
    OPTION = auto()
    """After a command's option, where it could be the next word of a sentence."""
    LINE = auto()
    """At the end of a line of YAML or INI, which could be a line of code."""
    CODE = auto()
    """In what may be a program, where it could be any variable or expression."""
    PROSE = auto()
    """In a sentence or a table, where it could be any word."""
    ASSIGNMENT = auto()
    """After `=` or `:`. Reading the value narrows this down to one of the others."""


class Value(NamedTuple):
    """A value, without its quotation marks, and its place in the text."""

    text: str
    """As much of it as is needed to judge it."""
    start: int
    end: int
    syntax: Syntax


_QUOTED = (
    r"(?:[rbufN@]|SecretStr\()?(?:\"\"\"\s*+([^\"]++)\"\"\"|\\{1,3}\"([^\n]*?)\\{1,3}\""
    r"|\"((?:[^\"\n\\]++|\\[^\n]){0,200}(?:\"\w[^\s\"]{0,40}+)?\\?)\""
    r"|'((?:[^'\n]++|''){0,20}+(?:'\w[^\s']{0,40}+)?)'|`([^`\n]*+)`|[“‘]([^”’\n]{0,200}+)[”’])"
)
_LONGEST_JUDGED = 100
_BARE = rf"[\"']?(\S{{1,{_LONGEST_JUDGED}}}+)"
_ESCAPED_LINE_END = r"(?:\\r)?\\n(?=$|[\"}`]|\\n|[+-]?[A-Za-z_.]{3,}[=:]|[a-z]{3,}$|[A-Z]{3,}$)"
_NEXT_FIELD = r"(?=(?:amp;)?(?:[A-Z]?[a-z_.]{2,20}+|[A-Z_]{2,20}+){1,4}+(?:=|$))|</[a-z]+>"
_UNINDENTED = rf"(?:.*\\n)?{GUTTER}"
_LINE_START = rf"{_UNINDENTED}[\s#-]*+"
_LINE_END = r"[ \t]*+(?:[\r\n]|\\[rn]|$|(?<= )#)"
# An option, a shell's keyword, the start of a string, or another setting and no comma.
_BEFORE_A_SETTING = r"(?:--[\w-]+[ =]|-[eDp] ?|/p:|export |set |[\"']|\w=[^\s,]++ |; |put \S+ )\Z"


def read_value(text: str, name: str, name_start: int, start: int, syntax: Syntax) -> Value | None:
    """The quoted or bare value at `start`, which belongs to the name at `name_start`."""
    line = text[max(0, name_start - 160) : name_start].rpartition("\n")[2]
    operator = text[name_start + len(name) : start]
    if quoted := compiled(_QUOTED).match(text, start, name_start + REACH):
        start, end = quoted.span(quoted.lastindex or 0)
        mark = text[start - 1]
        # In input("Password: ") + "x", the first mark ends a string.
        if line.count(mark) % 2 and mark not in operator and text[start] in " ),;+.]}":
            return None
        if mark == "`" and operator == "=" and " " in text[start:end]:  # A shell runs this.
            return None
        is_directive = operator == " " and mark != "`" and len(words_of(name)) > 1  # As in Gradle.
        if syntax is not Syntax.PROSE or is_directive:
            syntax = Syntax.SETTING if operator == "=" and name.isupper() else Syntax.QUOTED
        return Value(text[start:end][:_LONGEST_JUDGED], start, end, syntax)
    bare = compiled(_BARE).match(text, start, name_start + REACH)
    if not bare:
        return None
    start, value = bare.start(1), _within_string(bare[1], line)
    is_alone = bool(
        compiled(_LINE_END).match(text, start + len(value))
        and compiled(_LINE_START).fullmatch(line)
    )
    in_list = line.endswith((";", "?", "&")) or (name.istitle() and ";" in value)
    if syntax is Syntax.ASSIGNMENT:
        is_statement = value.endswith((",", ";")) and not in_list
        syntax = _narrowed(name, operator, line, is_alone and not is_statement, in_list)
    if in_list or (operator == "=" and not name.isupper() and not is_alone):
        separator = line[-1] if line.endswith((";", "&")) else "[,;&]"
        value = compiled(separator + _NEXT_FIELD).split(value, maxsplit=1)[0]
    if len(value) == _LONGEST_JUDGED:
        rest = compiled(r"[\w+/=.%~!*$|:-]+").match(text, bare.end(), name_start + REACH)
        return Value(value, start, rest.end() if rest else bare.end(), syntax)
    if in_list or syntax is Syntax.CODE or not is_alone:
        value = _without_closers(value)
    return Value(value, start, start + len(value), syntax)


def _within_string(word: str, line: str) -> str:
    """A word up to the end of the string that it is in, or of its line in an escaped text."""
    for mark in ('\\"', '"', "'", "`"):
        if mark in word and line.count(mark) % 2:
            word = word.partition(mark)[0].rstrip("\\")
    return compiled(_ESCAPED_LINE_END).split(word, maxsplit=1)[0]


def _narrowed(name: str, operator: str, line: str, is_alone: bool, in_list: bool) -> Syntax:
    """The syntax of a bare value after `=` or `:`, from what stands around it."""
    if operator == "=":
        is_setting = is_alone or in_list or name.isupper() or name.startswith("-")
        if is_setting or compiled(_BEFORE_A_SETTING).search(line[-60:]):
            return Syntax.SETTING
    is_ini = operator.strip() == "=" and compiled(_UNINDENTED).fullmatch(line)
    if is_alone and (operator.rstrip() == ":" or is_ini):
        return Syntax.LINE
    return Syntax.CODE


def _without_closers(value: str) -> str:
    """A value without the punctuation of the sentence or the brackets around it."""
    for _ in range(4):
        opener = {")": "(", "]": "[", "}": "{"}.get(value[-1:])
        is_closer = opener is not None and value.count(opener) < value.count(value[-1])
        if not is_closer and not value.endswith((".", ",", ";", ":", "`", "\\")):
            break
        value = value[:-1]
    return value
