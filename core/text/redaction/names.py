"""Secrets that are known by their name: the ways of giving a value to `password` or `API_KEY`."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from .hints import NameHint, hint_of
from .judging import is_secret
from .reach import REACH, Secret
from .reading import Syntax, Value, read_value
from .rule import GAP, GUTTER, NEWLINE, NEXT_LINE, QUOTE, REST_OF_LINE, compiled, match_before


@dataclass(frozen=True)
class Form:
    """One way to write a name with its value."""

    after: str
    """What leads from the end of the name to the value. A group `value` is the value itself."""
    syntax: Syntax
    examples: Sequence[str]
    """Texts with their secrets between « and ». The tests run them."""
    before: str = ""
    """What must end where the name starts. A group `value` in it is the value."""
    name: str = ""
    """What the name must start with."""


_CLOSE = rf"{QUOTE}?[\]}}*`]{{0,2}}"
_TYPE = (
    r"(?:\??: ?&?(?:'static )?(?i:str|string\??|SecretStr|Optional\[str\]|str \| None)"
    r"| string|\[\d*\]"
    r"| \{ get; (?:set; |init; )?\})"
)
_BLOCK_LINE = rf"(?(escaped){REST_OF_LINE}|[^\r\n]++)"
_TO_NEXT_TAG = rf"(?:{NEXT_LINE}| ?)"
_BLOCK = (
    rf"[|>][+-]?(?:\r?\n|(?P<escaped>{NEWLINE})){GUTTER}(?P<indent> ++)"
    rf"(?P<value>{_BLOCK_LINE}(?:{NEWLINE}{GUTTER}(?P=indent){_BLOCK_LINE}){{0,100}}+)"
)
_BETWEEN_FIELDS = rf"{QUOTE}?[,;]?(?:{NEXT_LINE}(?:#{REST_OF_LINE}{NEXT_LINE})?|[ \t]{{0,8}}+)"
_OTHER_FIELD = (
    rf"{QUOTE}?(?!name|key)\w{{1,20}}+{QUOTE}? {{0,20}}+[:=] ?+"
    r"(?:\\?\"[^\"\n]{0,100}+\"|[\w.-]{1,40}+)"
)
_NAME_FIELD = rf"(?i:name|key|type){QUOTE}? {{0,20}}[:=] ?{QUOTE}?(?:[\w./:-]*[:/])?"
_VALUE_FIELD = rf"{QUOTE}?(?i:(?:parameter|secure|default)?value|default){QUOTE}? {{0,20}}[:=] ?"
_NO_OPTION = r"(?!-[A-Za-z-]++(?!\S)|[|&<>=] )"

FORMS = (
    Form(rf"{QUOTE}?: {_BLOCK}", Syntax.SETTING, ["password: |\n  «hunter\n  again»\nuser: dev"]),
    Form(
        rf"{_CLOSE}{_TYPE}?[ \t]{{0,40}}+"
        rf"(?::=|=>|<- |\?=|%3[dD]|：|\\uff1a|=(?![=~]\s)"
        r"|:(?!:)(?:\*\*(?= ))?(?: (?:!!str|&\w+)(?= ))?)"
        r"[ \t]{0,40}+",
        Syntax.ASSIGNMENT,
        ["DB_PASSWORD=«hunter»", '{"apiKey": "«a1b2c3d4»"}', "password: str = '«hunter»'"],
    ),
    Form(
        r": (?P<value>[A-Za-z]++(?: [A-Za-z\d]++){2,8}+)(?=\r?\n|\\n|$)",
        Syntax.QUOTED,
        ["  password: «correct horse battery staple»"],
        before=rf"(?:(?m:^)|\\n){GUTTER} {{0,6}}",
        name=r"(?:[A-Z_]*PASS(?:WORD|PHRASE)|[a-z_]*pass(?:word|phrase))$",
    ),
    Form(
        rf"{_CLOSE} ?[:=](?: \()?{NEXT_LINE}(?={QUOTE}[^\s\"']++{QUOTE}(?! ?:))",
        Syntax.QUOTED,
        ['"client_secret":\n  "«a1b2c3d4»"'],
    ),
    Form(
        rf"{_BETWEEN_FIELDS}(?:{_OTHER_FIELD}{_BETWEEN_FIELDS}){{0,3}}?{_VALUE_FIELD}(?:{_BLOCK})?",
        Syntax.SETTING,
        ["- name: DB_PASSWORD\n  value: «hunter»", '<add key="DbPassword" value="«hunter»" />'],
        before=_NAME_FIELD,
    ),
    Form(
        rf"{QUOTE}?(?= ?+(?:[}}\r\n]|/?>|\\n|$))",
        Syntax.SETTING,
        ['{"value": "«hunter»", "name": "DB_PASSWORD"}', "- value: «hunter»\n  name: DB_PASSWORD"],
        before=rf"[vV]alue{QUOTE}? ?[:=] ?{QUOTE}?(?P<value>(?:[^\s\"'\\]|\\[^n\"])++)"
        rf"{_BETWEEN_FIELDS}(?<!- ){QUOTE}?{_NAME_FIELD}",
    ),
    Form(
        rf"{QUOTE}?(?::? ?\{{|:)(?:{NEXT_LINE}| ?)(?:{_OTHER_FIELD}{_BETWEEN_FIELDS}){{0,3}}?"
        rf"{_VALUE_FIELD}(?={QUOTE})",
        Syntax.QUOTED,
        [
            '"adminPassword": {\n  "value": "«hunter»"\n}',
            'variable "db_password" {\n  type = string\n  default = "«hunter»"\n}',
        ],
    ),
    Form(
        rf"(?:[\\\" ][^<>\n]{{0,160}}+)?>(?:{_TO_NEXT_TAG}<value>)?(?:<!\[CDATA\[)?"
        r"(?P<value>(?:[^<\n\]]++|\](?!\]>))++)(?:\]\]>)?"
        r"</(?!label|span|div|button|[ap]>|h\d|t[dh]>)",
        Syntax.QUOTED,
        ["<password>«hunter»</password>", '<property name="db.password">«hunter»</property>'],
        before=r"<(?:\w+:)?|(?:name|key)=\\?\"",
    ),
    Form(
        rf">{NEXT_LINE}(?P<value>[^\s<\\]++){NEXT_LINE}</",
        Syntax.QUOTED,
        ["<Password>\n  «hunter»\n</Password>"],
        before="<",
    ),
    Form(
        rf"</(?:key|name)>{_TO_NEXT_TAG}<(?:string|value)>(?P<value>[^<\n]++)",
        Syntax.QUOTED,
        ["<key>Password</key>\n<string>«hunter»</string>"],
    ),
    Form(
        rf"{QUOTE}(?:,(?:{NEXT_LINE}| ?)(?:default=)?|[)\]] (?:\|\||\?\?|or) )(?={QUOTE})",
        Syntax.QUOTED,
        ['[Environment]::SetEnvironmentVariable("DB_PASSWORD", "«hunter»", "User")'],
        before=r"(?i:(?:set|add|put|env|define|header|config|fill)\w{0,30}+|environ\.get)"
        rf"[(\[](?:{NEXT_LINE}| ?){QUOTE}#?(?:[\w.]+:)*",
    ),
    Form(
        rf"(?: (?:\|\||\?\?) |\()(?={QUOTE})",
        Syntax.QUOTED,
        ["process.env.JWT_SECRET || '«hunter22»'", 'builder.setPassword("«hunter»")'],
        name=r".*(?:env\.|\.(?:[sS]et|[wW]ith)|\.(?:password|secret|token|apiKey)$)",
    ),
    Form(
        rf"{QUOTE}?{GAP}(?:-Value )?{_NO_OPTION}",
        Syntax.SETTING,
        ["setx API_TOKEN «a1b2c3d4»", 'dotnet user-secrets set "Db:Password" "«hunter»"'],
        before=r"(?:ENV|(?i:setx)(?: /[mM])?|[sS]et[eE]nv|#define|set -[a-zA-Z]+"
        r"|git config(?: --\w+)?|(?:secrets|config|configure|CONFIG) (?i:set)(?: --secret)?)"
        rf" +{QUOTE}?(?:\S*:)?|Env:\\?|Variable -Name ",
    ),
    Form(
        rf"(?:{GAP}|{QUOTE}, ?(?={QUOTE})|{QUOTE}?{NEXT_LINE}- ){_NO_OPTION}",
        Syntax.OPTION,
        ["az vm create --admin-password '«hunter»'", "deploy --token \\\n  «a1b2c3d4»"],
        name="-",
    ),
    Form(
        r"[`*]{0,2}(?: (?:for \S{1,40}+ )?(?:is|was|to):? "
        r"| (?:(?:is \w+ )?for [^\n:]{1,40}+|\([\w ]{1,40}+\)): "
        rf"| *+\| ++|:{NEXT_LINE}|[ \t]++)",
        Syntax.PROSE,
        ["the password is «Tr0ub4dor»", "| Password | «Tr0ub4dor» |", "requirepass «Tr0ub4dor»"],
    ),
)

_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
# Most triggers are followed by plain words or by a closing bracket, and go no further than this.
_REST_OF_NAME = (
    r"(?!(?<=--- )PASS: (?:Test|Example|Fuzz))"  # A run of Go's tests prints thousands of these.
    r"(?!(?<![^\so])(?:token|auth|key|pass|secret)s?\s(?!(?:is|was|to|for|string) )[a-z]++\s)"
    r"[\w.-]{0,60}+(?![/);]|, [a-z]++ "
    r"| (?!(?:is|was|to|for|string) )[A-Za-z][a-z]{0,7}+[ ,.] ?[a-z])"
)
# The letter of an escape such as \n, or a diff's mark for a removed line.
_NOT_OF_THE_NAME = r"(?<=\\)[nt]|(?m:^)-(?!-)"
_JUMBLE = r"[A-Za-z]\d[\w+/%.~-]{6}|\d[A-Za-z]|[A-Z]{2}[a-z][A-Z]|[a-z][A-Z]{2}[a-z]"


def find(text: str, start: int) -> Sequence[Secret]:
    """The secret given to the name that holds the trigger at `start`, if there is one."""
    if text[start] == "$":
        start += 1
    rest = compiled(_REST_OF_NAME).match(text, start)
    if not rest:
        return ()
    name_end = rest.end()
    lead = text[start - 60 if start > 60 else 0 : start]
    name_start = start - len(lead) + len(lead.rstrip(_NAME_CHARACTERS))
    if compiled(_NOT_OF_THE_NAME).match(text, name_start):
        name_start += 1
    name = text[name_start:name_end]
    hint = hint_of(name)
    if hint is None:
        return ()
    if hint is NameHint.WEAK and not compiled(_JUMBLE).search(text, name_end, name_end + 80):
        return ()
    for form, after in _compiled_forms():
        match = after.match(text, name_end, name_start + REACH)
        value = match and _value_in(form, match, name, name_start)
        if value and is_secret(name, hint, value):
            return [Secret(value.start, value.end, _kind(hint, value))]
    return ()


def _kind(hint: NameHint, value: Value) -> str:
    # In "password: mypassword", the usual kind would spell out most of what it hides.
    gives_it_away = value.syntax is Syntax.LINE and "password" in value.text
    is_password = hint is NameHint.PASSWORD and value.syntax is not Syntax.OPTION
    return "password" if is_password and not gives_it_away else "secret"


@cache
def _compiled_forms() -> list[tuple[Form, re.Pattern[str]]]:
    return [(form, compiled(form.after)) for form in FORMS]


def _value_in(form: Form, match: re.Match[str], name: str, name_start: int) -> Value | None:
    """The value of the name at `name_start`, given the match of what this form has after it."""
    text = match.string
    if form.name and not compiled(form.name).match(name):
        return None
    if form.before:
        earlier = match_before(form.before, text, name_start)
        if not earlier:
            return None
        if earlier.lastgroup == "value":
            match = earlier
    if match.lastgroup == "value":
        return Value(match["value"].partition("\n")[0], *match.span("value"), form.syntax)
    return read_value(text, name, name_start, match.end(), form.syntax)
