"""How strongly a name, such as `DB_PASSWORD` or `cacheKey`, suggests that its value is secret."""

from __future__ import annotations

from enum import Enum, auto
from functools import lru_cache

from .rule import compiled
from .values import words_of


class NameHint(Enum):
    """What a name says about its value."""

    PASSWORD = auto()
    """People choose it, so even a plain word is secret."""
    SECRET = auto()
    """Like a password, but of an application."""
    TOKEN = auto()
    """It is secret unless it reads as words."""
    WEAK = auto()
    """It is secret only if long and random."""


TRIGGERS = (
    "pass pwd _pw -pw $pw bindpw rootpw secret token key auth cred salt seed pepper psk "
    "_pat $pat --pat sessionid secure:"
).split()
"""A name is looked at only if it holds one of these."""

_PASSWORD = (
    r"\w*(?:password|passwd|passphrase|passcode|pwd)|(?:db|store|key|require|ssh|smtp)?pass"
    r"|(?:bind|root)?pw"
)
_KEY_PURPOSES = (
    "api|access|account|auth|app|application|client|crypt|encryption|licen[sc]e|master|private"
    "|secret|service|signing|subscription|admin|shared|functions|deploy|hmac|jwt|consumer"
    "|instrumentation|preshared"
)
_TOKEN = rf"\w*(?:token|secret|credentials?)|(?:{_KEY_PURPOSES})key|psk"
_WEAK = (
    r"\w{0,12}keys?|(?:master)?auth|creds?|pat|salt|seed|pepper|secure|sessionid"
    r"|secrets|tokens|passwords"
)
_SECRET_OWNERS = frozenset("jwt client session app cookie webhook api auth shared signing".split())
# After the telling word, these leave a name's meaning as it is: JWT_SECRET_PROD.
_QUALIFIERS = frozenset(
    "value base data string text plain raw b encoded prod production dev development test staging "
    "stage local live qa uat old new primary secondary confirm confirmation admin root".split()
)
# After the telling word, these make it the name of something else: secretName, TOKEN_URL.
_OTHER_THINGS = frozenset(
    "id ids name names file path dir url uri endpoint type ref count length len size hash sha "
    "digest fingerprint thumbprint address prefix pattern regex arn version uuid label sock".split()
)
# Before the telling word, these make it an action, a flag or a key that is no secret.
_NOT_CREDENTIALS = frozenset(
    "reset forgot change show hide is has use require invalid wrong missing enter toggle update "
    "no two existing first second last next single multi render page continuation cancellation "
    "design bos eos pad unk sep cls mask".split()
)
_HARMLESS_KEYS = frozenset(
    "cache public pub publishable partition row sort foreign idempotency object host site "
    "from dedupe project issue query routing".split()
)


@lru_cache(maxsize=4096)
def hint_of(name: str) -> NameHint | None:
    """What a name suggests about its value, judged by the last of its words that tells."""
    if name.endswith("PublicKeyToken"):  # Part of the name of a .NET assembly.
        return None
    words = [word for word in words_of(name) if not word.isdigit()]
    for place in reversed(range(len(words))):
        previous = words[place - 1] if place else ""
        hint = _hint_of_word(words[place], previous, name.isupper())
        if hint is None:
            continue
        following = words[place + 1 :]
        if _OTHER_THINGS.intersection(following):
            return None
        if previous in _NOT_CREDENTIALS or not _QUALIFIERS.issuperset(following):
            return NameHint.WEAK
        return hint
    return None


def _hint_of_word(word: str, previous: str, is_upper: bool) -> NameHint | None:
    if compiled(_PASSWORD).fullmatch(word):
        return NameHint.PASSWORD
    if word == "secret" and (is_upper or previous in _SECRET_OWNERS):
        return NameHint.SECRET
    if word == "key" and previous == "secret":
        return NameHint.SECRET
    if word == "key" and previous in _HARMLESS_KEYS:
        return None
    if compiled(_TOKEN).fullmatch(previous + word if word == "key" else word):
        return NameHint.TOKEN
    if word == "auth" and previous in ("", "basic", "redis", "neo", "j"):
        return NameHint.TOKEN
    return NameHint.WEAK if compiled(_WEAK).fullmatch(word) else None
