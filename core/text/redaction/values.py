"""Tells a secret from the other things that can stand in its place: code, labels, placeholders."""

from __future__ import annotations

from .rule import compiled

_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_UNPRONOUNCEABLE = r"(?i)[^aeiouy]{6}|q[^ul]|j[^aeiouswp]|[bcfghkpvwz][jqxz]|x[jkqvwz]|v[bfhkpw]"
_ABBREVIATIONS = frozenset(
    "db id pw js ts to of is as by in on my os io ui env str cfg ctx pwd jwt req src tmp ssh tls "
    "ssl sql csrf xsrf html http https smtp".split()
)
_KEYWORDS = frozenset(
    "none null nil true false undefined required optional string str text bytes bool boolean "
    "number int integer any unknown object varchar char empty hidden masked redacted sensitive "
    "default inherit include omit read write await new yes not missing invalid expired unset "
    "password passwd pass pwd secret token key todo tbd value here placeholder example "
    "passed success done enabled disabled hashed encrypted".split()
)
# These are placeholders whatever letters they hold.
_BLANK = (
    r"\W+|(?i:[\w-]{0,12}?(?:x{4,}|\*{4,}|•{3,}|\.{3}|…)(?:[x*•.=-]*|\(masked\))|x+)"
    r"|%[sdqrv]|\$\d|\{\d?\}"
    r"|\$[A-Z_][A-Z\d_]*|\$\{[A-Z_][A-Z\d_]*(?:\}|:[-?+=]?\}|:?\?.*)|%[A-Z_][A-Z\d_]*%"
    r"|(?:\$?\{\{|\$\(|<%=?|\{%)(?: .*)?|\$\([a-z]{2,12}\d?(?: .*)?"
    r"|\$\{\d(?::-)?\}|\$\(<[a-z./]+\)|~/\..*|.*\[[^\]]*(?:a-[fz]|A-[FZ]|0-9).*"
    r"|\[redacted:.*|https?://.*"
    r"|[\^~<>=]{0,2}v?\d{1,3}\.\d{1,3}\.[\dx]{1,4}(?:[-+][\w.]+)?"
)
# These are placeholders only if made of words, since a generated password can have such a shape.
_REFERENCE = (
    r".*(?:\$\{[\w.]{2,}.*\}|\$\([\w.-]{2,}.*\)|\{\{.+\}\}|#\{.+\}).*|\$\{[\w.]+(?:\(.*)?"
    r"|\$[A-Za-z_][A-Za-z_:.]*\d?|[\w -]*\{[\w.\[\]'\"()]+(?:![rs])?\}[\w -]*"
    r"|%[\w.]+%|%\(\w+\)s|__\w+__|@\w+@|<[\w |/.:'-]+>?|\[[\w :-]+\]?|\([A-Za-z -]+\)?"
    r"|![A-Za-z]+|@Microsoft\.KeyVault.*|(?:[~.]{0,2}|\$\w+)(?:/[\w.@-]+)+/?"
    r"|[A-Za-z]:[\\/][\w .\\/-]*|(?:op|vault|arn|file):[\w:/.-]+"
    r"|[\w./-]+\.(?:pem|key|json|txt|ya?ml|crt|pfx|p12|env|[jt]sx?|py|go|rs|md)"
    r"|(?i:(?:[a-z]{2,4}[_-]){0,2}(?:your|insert|replace|paste)[\w -]*|[\w-]+[_-]here)"
)
_NAME = r"[A-Za-z_]\w*+"
_METHOD_CALL = r"[a-z_]+\d?(?:\.[A-Za-z][a-z_]{3,})+\("
_EXPRESSION = (
    rf"[&*!(\[{{@$]{{0,2}}{_NAME}(?:(?:[?!]?\.|::|->){_NAME})*+"
    r"(?:!?[(\[<{](?:[^#%^~@]*[)\]>}(\[{,\"'`]|[\w.=&*(]*))?[!?;,)\]}]*"
)


def words_of(text: str) -> list[str]:
    """The words and numbers in a name, in lower case: `dbPassword2` has db, password and 2."""
    return [piece.lower() for piece in compiled(_PIECE).findall(text)]


def is_wordy(value: str) -> bool:
    """Whether a value is mostly words, as names in code are and generated values are not."""
    if len(compiled("[a-z][A-Z]{2,}[a-z]|[a-z][A-Z][a-z][A-Z]{2}").findall(value[:200])) > 1:
        return False
    pieces = words_of(value[:200])
    size = sum(map(len, pieces))
    in_words = sum(len(piece) for piece in pieces if _is_word(piece))
    return in_words >= 0.6 * size and size >= 2.7 * len(pieces)


def _is_word(piece: str) -> bool:
    if piece in _ABBREVIATIONS:
        return True
    has_vowel = len(piece) >= 3 and compiled("[aeiouy]").search(piece)
    return bool(has_vowel) and not compiled(_UNPRONOUNCEABLE).search(piece)


def has_digit(value: str) -> bool:
    return compiled(r"\d").search(value) is not None


def is_placeholder(value: str) -> bool:
    """Whether a value only stands for a secret: a variable, a template, a path or a mask."""
    value = value[:200]
    if value.lower() in _KEYWORDS or compiled(_BLANK).fullmatch(value):
        return True
    return compiled(_REFERENCE).fullmatch(value) is not None and is_wordy(value)


def is_expression(value: str) -> bool:
    """Whether a value is a call, an index or a member, like `user.token` or `read(path)`."""
    value = value[:200]
    if compiled(_METHOD_CALL).match(value):
        return True
    if compiled(r"\w+[!?]?").fullmatch(value) or not compiled(_EXPRESSION).fullmatch(value):
        return False
    callee = compiled(r"[(\[<]").split(value, maxsplit=1)[0]
    is_long_call = len(callee) >= 8 and is_wordy(callee)
    return (
        is_long_call
        or is_wordy(value)
        or bool(compiled(r"[&*]?[a-z.]+(?:\[\w\])?").fullmatch(value))
    )


def is_literal(value: str) -> bool:
    """Whether a value that stands where only a password can is one, however weak."""
    return len(value) >= 4 and not is_placeholder(value)


def is_unlike_a_word(value: str) -> bool:
    """Whether a value has the digits or the jumble that set a secret apart from a word."""
    if not is_literal(value) or not compiled("[A-Za-z]").search(value):
        return False
    return has_digit(value) or (len(value) >= 12 and not is_wordy(value))


def is_token(value: str) -> bool:
    """Whether a value could be a token, rather than the name of one."""
    return len(value) >= 8 and is_unlike_a_word(value) and not is_expression(value)


def is_generated(value: str) -> bool:
    """Whether a value is so long and random that a weak hint is enough to take it for a key."""
    if not compiled(r"(?:base64:)?[\w+/%.~-]{20,}+={0,2}").fullmatch(value) or value.isdigit():
        return False
    if compiled(r"(?:[A-Za-z][a-z]{3,}[-./_]){3}").search(value):  # A name with a hash in it.
        return False
    is_hex = compiled(r"[a-fA-F\d]+").fullmatch(value) is not None
    mixes_case = value not in (value.lower(), value.upper())
    is_padded = value.endswith("=") and len(value) % 4 == 0
    is_jumble = is_padded or ((mixes_case or value.isalnum()) and not is_wordy(value))
    return is_hex or (is_jumble and not is_placeholder(value))
