"""Decides whether the value that is given to a name is a secret."""

from __future__ import annotations

from .hints import NameHint
from .reading import Syntax, Value
from .rule import compiled
from .values import (
    has_digit,
    is_expression,
    is_generated,
    is_literal,
    is_token,
    is_unlike_a_word,
    is_wordy,
    words_of,
)

_MESSAGE_WORDS = frozenset(
    "password passwords secret token key must should enter required invalid incorrect please your "
    "the not cannot least characters for of to and or de if used user when with".split()
)
_NAME_OF_A_SECRET = (
    r"[A-Za-z]*[a-z](?:Str|String|Field|Type|Hash|Input|Schema|Bytes)"
    r"|[a-z]+(?:Password|Secret)|(?:new|old|raw|plain|hashed|user|db)_(?:password|secret|pw)"
    r"|[A-Z]+(?:_[A-Z]+)+"
)


def is_secret(name: str, hint: NameHint, value: Value) -> bool:
    """Whether a value is a secret, given what its name suggests and where it stands."""
    text = value.text
    if hint is NameHint.WEAK:
        return is_generated(text)
    if not is_literal(text) or _repeats_name(name, text) or _is_tool_output(name, value):
        return False
    is_chosen = hint is not NameHint.TOKEN or _is_chosen_token(name, text)
    match value.syntax:
        case Syntax.SETTING:
            if _is_evident_code(text):
                return False
            if name.isupper() or name.startswith("-"):
                return is_chosen or (len(text) >= 8 and not text.isdigit() and " " not in text)
            return is_chosen or is_token(text)
        case Syntax.QUOTED:
            return not _is_label(text) and (is_chosen or (" " not in text and is_token(text)))
        case Syntax.OPTION:
            if compiled("[a-z]{2,}=[a-z]").match(text):
                return False
            is_word = text.isalpha() and is_wordy(text) and (len(text) < 9 or text.isupper())
            return not is_word and not is_expression(text) and (is_chosen or is_token(text))
        case Syntax.LINE if is_chosen:
            is_name = compiled(_NAME_OF_A_SECRET).fullmatch(text) and is_wordy(text)
            return not is_name and not is_expression(text)
        case Syntax.PROSE:
            return is_generated(text) or (hint is NameHint.PASSWORD and _stands_out(text))
        case _:
            if is_expression(text) or _is_variable(text, hint):
                return False
            return is_unlike_a_word(text) if hint is NameHint.PASSWORD else is_token(text)


def _is_tool_output(name: str, value: Value) -> bool:
    """Whether this is a test's verdict or a shell's folder, which are named like passwords."""
    if name.lower() == "pass":
        is_given = value.syntax in (Syntax.SETTING, Syntax.QUOTED) and " " not in value.text
        is_weak = name == "PASS" or value.syntax is Syntax.PROSE or not is_token(value.text)
        return not is_given and (is_weak or " " in value.text)
    is_folder = compiled(r"/[a-zU][a-z]+/|/[a-z]+$|[A-Za-z]:[\\/]").match(value.text)
    return name in ("PWD", "OLDPWD", "pwd") and is_folder is not None


def _repeats_name(name: str, value: str) -> bool:
    """Whether a value spells its own name, as in `RESET_TOKEN = "reset-token"`."""
    spelled, own = "".join(words_of(value)), "".join(words_of(name))
    is_sibling = own[-1:].isdigit() and own[:-1] == spelled[:-1]  # password2 = password1
    return bool(spelled) and (own.endswith(spelled) or is_sibling) and is_wordy(value)


def _is_chosen_token(name: str, value: str) -> bool:
    """Whether a token is words run together, as in `secret: supersecret`, and so no name."""
    is_telling = name.isupper() or name.lower().endswith(("secret", "api_key", "apikey"))
    return is_telling and compiled("[a-z]{10,}").fullmatch(value) is not None


def _is_evident_code(value: str) -> bool:
    """Whether what looks like a setting is an argument in code, as in `TOKEN=request.token`."""
    if not is_expression(value) or not is_wordy(value) or compiled(r"\d[a-z]").search(value):
        return False
    return (
        compiled(r"(?i)[(\[]|pass|pw|secret|token|key|env|conf|args|self|this").search(value)
        is not None
    )


def _stands_out(value: str) -> bool:
    """Whether a word in a sentence is a password, rather than `base64-encoded` or `v2.1`."""
    term = compiled(r"[a-z\d]+(?:[-_./:][a-z\d]+)+|(?i:sha|base|argon|pbkdf|utf|aes)-?\d+\w{0,2}")
    is_one_word = compiled(r"[^\s\\(\[][^\s\\=]{5,}").fullmatch(value)
    if not is_one_word or term.fullmatch(value) or is_expression(value):
        return False
    return has_digit(value) and is_unlike_a_word(value)


def _is_label(value: str) -> bool:
    """Whether a string is a message, a translation, or the key of one."""
    if " " in value:
        words = words_of(value[:200])
        return not _MESSAGE_WORDS.isdisjoint(words) and all(map(str.isalpha, words[-1:]))
    if compiled(r"(?:[A-Za-z]|[^\0-\x7f]|\\u[\da-f]{4})++").fullmatch(value) and (
        not value.isascii() or "\\u" in value
    ):
        return True
    return not has_digit(value) and is_expression(value) and is_wordy(value)


def _is_variable(value: str, hint: NameHint) -> bool:
    """Whether a word in code names something, like `sha256_digest` or `ERC20Token`."""
    if hint is NameHint.TOKEN and compiled(r"[a-z]{1,8}\d-?[a-z]{4,}").fullmatch(value):  # s3client
        return is_wordy(value)
    if compiled(r"[a-z][a-z\d]{0,9}(?:_[a-z]+\d{0,3})+|[A-Z]+(?:_[A-Z\d]+)+").fullmatch(value):
        return True
    if hint is NameHint.TOKEN and compiled(r"[\w.]+(?:P[a-z]+Key|Token|Auth|Client)").fullmatch(
        value
    ):
        return True
    is_camel_case = compiled(r"[A-Za-z]+\d{0,3}(?:[A-Z][a-z]+\d{0,3}){1,9}").fullmatch(value[:60])
    could_be_chosen = hint is NameHint.PASSWORD and value[0].isupper()
    return bool(is_camel_case) and not could_be_chosen and is_wordy(value)
