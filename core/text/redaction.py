"""Replaces secrets with `[redacted:<kind>]`.

Every pattern is linear: repeats are possessive or bounded, and none can start inside a run that
it has already scanned. Cheap substring tests keep most text away from the patterns altogether.
"""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from .cleaning import sanitise

Secret = tuple[int, int, str]
"""Start, end and kind."""

_TOKEN_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_TOKEN_MASK = bytes(byte in _TOKEN_CHARACTERS for byte in range(256))
_SHORTEST_TOKEN = b"\x01" * 16

# StoredKind, the prefixes that announce it, and what follows a prefix.
_TOKEN_SHAPES = (
    ("github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}+"),
    ("gitlab-token", "glpat- glrt- gldt-", r"[\w-]{20,}+"),
    ("aws-key", "AKIA ASIA", r"[A-Z0-9]{16}\b"),
    ("anthropic-key", "sk-ant-", r"[\w-]{20,}+"),
    ("openai-key", "sk-proj- sk-svcacct- sk-admin- sk-or-", r"[\w-]{20,}+"),
    ("openai-key", "sk-", r"[A-Za-z0-9]{20,}+"),
    ("slack-token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[\w-]{10,}+"),
    ("slack-webhook", "hooks.slack.com/services/", r"[\w/]{20,}+"),
    ("google-key", "AIza GOCSPX- ya29.", r"[\w-]{20,}+"),
    ("npm-token", "npm_", r"[A-Za-z0-9]{30,}+"),
    ("pypi-token", "pypi-AgE", r"[\w-]{30,}+"),
    ("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{16,}+"),
    ("huggingface-token", "hf_", r"[A-Za-z0-9]{30,}+"),
    ("sendgrid-key", "SG.", r"[\w-]{16,64}+\.[\w-]{16,}+"),
    ("digitalocean-token", "dop_v1_ doo_v1_", r"[a-f0-9]{40,}+"),
    ("docker-token", "dckr_pat_", r"[\w-]{20,}+"),
    ("jwt", "eyJ", r"(?<![_-]eyJ)[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+"),
)
_TOKENS = [(kind, each, rest) for kind, all_of, rest in _TOKEN_SHAPES for each in all_of.split()]
# A token may follow an escape such as \n or %3D, but not the middle of a word.
_AT_WORD_START = r"(?:(?<![A-Za-z0-9]{0})|(?<=\\[nrt]{0})|(?<=%[0-9A-F][0-9A-F]{0}))"

_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = (
    rf"-----BEGIN {_KEY_LABEL}(?=[\s\S]{{0,200}}?[A-Za-z0-9+/]{{16}})"
    rf"(?:(?:[^-]++|-(?!----))*+-----END {_KEY_LABEL}"
    r"|(?:(?:\s|\\[nr])*+(?:[A-Za-z0-9+/=]{16,}+|[A-Z][\w-]{1,20}: [^\n]{0,80}))++)"
)
_URL_PASSWORD = r"://(?:[^\s/:@]{0,200}+:(?!\d+[?#])([^\s/\"'`<>]{1,200})|([0-9A-Za-z]{32,200}+))@"

# These match against lower-cased text.
_ASSIGNED = (
    r"(?:_?(?:value|base|\d{1,2}))?\\?[\"'`\]*]{0,2}"
    r"(?P<operator>: ?(?:str|string) = |\n {0,40}value: |>(?=[^<\s]{1,200}</)"
    r"| {0,40}+(?::=|=>|=(?!=)|:(?!:)\*{0,2}) {0,40}+)"
    r"(?:\\?(?P<quote>[\"'`])(?![ ),;+])(?P<quoted>.{1,2000}?)(?P=quote)|(?P<bare>[^\s\"'`]++))"
)
_SECRET_NAMES = {
    "pass": r"pass(?:word|wd|phrase|(?<=[_.-]pass))",
    "pwd": "pwd",
    "secret": "secret",
    "token": "token",
    "credential": "credentials?",
    "key": "key",
    "auth": 'auth(?<=[_"]auth)',
    "sig": "sig(?:(?<=[?&]sig)|nature(?<=[?&-]signature))",
}
_FOLLOWED = {
    "bearer ": ("bearer-token", r"bearer +([\w.~+/=-]{8,}+)"),
    "authorization": ("authorization", r"authorization\W{1,6}(?:basic|token) ([\w+/=.-]{8,}+)"),
    " --": ("secret", r" --(?:password|token|secret|api-?key) +[\"']?([^\s\"'-][^\s\"']{3,200}+)"),
    "_access_key ": ("secret", r"secret_access_key ([\w+/=]{30,}+)"),
    "mysql": ("password", r"mysql.{0,200}? -p([^\s\"']{4,200}+)"),
    " login ": ("password", r" login .{0,200}?-p ([^\s\"']{4,200}+)"),
    "curl ": ("password", r" (?:-u|--user) [\"']?[\w.@-]{1,80}+:([^\s\"']{4,200}+)"),
}
_KEY_PURPOSE = re.compile(
    r"(?:api|access|account|auth|app|client|crypt(?:ion)?|licen[sc]e|master|private|secret|service"
    r"|signing|storage|subscription)[_. -]?$"
)
_PLACEHOLDER = re.compile(
    r"[%{<\[(]|\$(?:[{(]|[A-Z_][A-Z\d_]*$|[a-z_:]+$)|[~.]{0,2}/[a-z]|[A-Za-z]:\\|\W+$"
    r"|(?i:x{3,}$|your[_ -]|https?://|(?:none|null|true|false|required|optional|string)$)"
)
_EXPRESSION = re.compile(
    r"[\w.!*&:]{1,200}[(\[<].*[)\]>,(]$|[A-Za-z_]\w{0,30}(?:\??\.[A-Za-z_]\w{0,30}){1,9}!?$"
    r"|[A-Za-z_][\w.]{0,200}(?:\([\w.=]*|\[)$"
)
_VARIABLE = re.compile(
    r"_?[a-z]+\d{0,3}(?:(?:_[a-z]|[A-Z])[a-z]+\d{0,3}){1,9}$|[A-Z]+(?:_[A-Z0-9]+){1,9}$"
)
_TYPE_NAME = re.compile(r"[A-Z][A-Za-z]+\d{0,3}(?:[A-Z][a-z]+\d{0,3}){1,9}$")
_ONLY_A_KEY_COULD_BE = re.compile(r"[A-Za-z0-9+/=]{20,}$")
_END_OF_FIELD = re.compile(r"[,;&](?=[\w -]{1,40}[=:]|$)|</")

_compiled: dict[str, re.Pattern[str]] = {}


def make_safe(text: str) -> str:
    """Text as it may be cached and shown: sanitised, then redacted."""
    return redact(sanitise(text))


def all_made_safe(texts: list[str]) -> list[str]:
    """Faster than one at a time, since nearly all text needs no change."""
    together = "\n".join(texts)
    return texts if make_safe(together) == together else list(map(make_safe, texts))


def redact(text: str) -> str:
    secrets = [*_shaped_secrets(text), *_named_secrets(text)]
    if not secrets:
        return text
    pieces, done = [], 0
    # The sort is stable, so a provider's name for a secret wins over a generic one.
    for start, end, kind in sorted(secrets, key=lambda secret: secret[0]):
        if start >= done:
            pieces += [text[done:start], f"[redacted:{kind}]"]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def _matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    # Compiled on first use: most commands never meet most kinds.
    if pattern not in _compiled:
        _compiled[pattern] = re.compile(pattern, re.ASCII)
    return _compiled[pattern].finditer(text)


def _shaped_secrets(text: str) -> Iterator[Secret]:
    """Secrets that can be told by their own shape."""
    if "@" in text and "://" in text:
        for match in _matches(_URL_PASSWORD, text):
            if not _PLACEHOLDER.match(match[match.lastindex or 1]):
                yield *match.span(match.lastindex or 1), "password"
    if "PRIVATE KEY" in text:
        for match in _matches(_PRIVATE_KEY, text):
            yield *match.span(), "private-key"
    if _SHORTEST_TOKEN not in text.encode("utf-8", "replace").translate(_TOKEN_MASK):
        return
    for kind, prefix, rest in _TOKENS:
        if prefix in text:
            literal = re.escape(prefix)
            for match in _matches(literal + _AT_WORD_START.format(literal) + rest, text):
                yield *match.span(), kind


def _named_secrets(text: str) -> Iterator[Secret]:
    """Secrets that are known by the word in front of them."""
    lowered = text.replace("İ", "I").lower()  # İ is the one letter whose lower case is longer.
    for trigger, (kind, pattern) in _FOLLOWED.items():
        if trigger in lowered:
            for match in _matches(pattern, lowered):
                value = text[match.start(1) : match.end(1)]
                if _looks_random(value.rstrip(".")) and not _PLACEHOLDER.match(value):
                    yield *match.span(1), kind
    if "=" not in text and ":" not in text and "</" not in text:
        return
    for trigger, name in _SECRET_NAMES.items():
        if trigger in lowered:
            for match in _matches(name + _ASSIGNED, lowered):
                if secret := _assigned_secret(text, trigger, match):
                    yield secret


def _assigned_secret(text: str, trigger: str, match: re.Match[str]) -> Secret | None:
    start, end = match.span("quoted" if match["quote"] else "bare")
    value = text[start:end].rstrip("\\")
    if not match["quote"]:
        value = _END_OF_FIELD.split(value, maxsplit=1)[0]
        value = value if _EXPRESSION.match(value) else value.rstrip(".,;:)}]")
    before = text[max(0, match.start() - 16) : match.start()]
    name = text[match.start() : match.start("operator")]
    is_password = trigger in ("pass", "pwd")
    if len(value) < (4 if is_password else 8) or _PLACEHOLDER.match(value):
        return None
    if trigger == "key" and not _KEY_PURPOSE.search(before.lower()):  # Any *_KEY, but no cache key.
        is_secret = (
            name.isupper() and _looks_random(value) and bool(_ONLY_A_KEY_COULD_BE.match(value))
        )
    elif name.rstrip("\"'`*]") == "pass":  # As in first_pass.
        is_secret = _looks_random(value)
    elif match["quote"]:
        is_phrase = value.islower() and value.count(" ") < 4
        is_secret = (is_password and is_phrase) or (
            " " not in value and (is_password or _looks_random(value))
        )
    elif _EXPRESSION.match(value):
        is_secret = False
    elif match["operator"] == "=" and _is_setting(name, before, text[start + len(value) :][:1]):
        is_secret = is_password or not value.isdigit()
    else:
        is_code = _VARIABLE.match(value) or (not is_password and _TYPE_NAME.match(value))
        is_secret = _looks_random(value) and not is_code
    kind = "password" if is_password else "secret"
    return (start, start + len(value), kind) if is_secret else None


def _is_setting(name: str, before: str, after: str) -> bool:
    """Whether `name=value` is a variable, flag or connection string, where no value is code."""
    return (
        name.isupper()
        or before.endswith(("--", ";", "?", "&"))
        or (after == ";" and name.istitle())
    )


def _looks_random(value: str) -> bool:
    has_digit = any(map(str.isdigit, value))
    has_letter = any(map(str.isalpha, value))
    mixes_case = value != value.lower() and value != value.upper()
    return (has_digit and has_letter) or (len(value) >= 16 and mixes_case)
