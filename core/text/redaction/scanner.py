"""Finds every rule's triggers in one pass, and runs each rule only where it was triggered.

The pass is Aho-Corasick, and a rule reads a bounded stretch around its trigger, so the time is
linear in the length of the text.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ahocorasick_rs import BytesAhoCorasick, Implementation

from . import commands, hints, names, places, tokens
from .reach import REACH, Secret
from .rule import compiled

_Finder = Callable[[str, int], Sequence[Secret]]
_LONGEST_NAME = 100
# When two rules find the same secret, the earlier kind names it. Kinds not listed come last.
_RANKS = {
    kind: rank
    for rank, kind in enumerate(
        "private-key github-token gitlab-token aws-key anthropic-key openai-key slack-token "
        "slack-webhook google-key npm-token pypi-token stripe-key huggingface-token sendgrid-key "
        "digitalocean-token docker-token jwt bearer-token authorization password secret".split()
    )
}


class SecretScanner:
    """Holds the automaton of all triggers."""

    def __init__(self) -> None:
        finders: dict[str, list[_Finder]] = {}
        for rule in (*tokens.RULES, *places.RULES, *commands.RULES):
            for trigger in rule.triggers:
                finders.setdefault(trigger.lower(), []).append(rule.find)
        for trigger in hints.TRIGGERS:
            finders.setdefault(trigger, []).append(names.find)
        self._finders = list(finders.values())
        self._triggers = BytesAhoCorasick(
            [trigger.encode() for trigger in finders], implementation=Implementation.DFA
        )

    def find_secrets(self, text: str) -> list[Secret]:
        """The secrets in a text, by where they start. They may overlap."""
        # One byte for each character, so that places in the bytes are places in the text.
        lowered = text.encode("ascii", "replace").lower()
        secrets: list[Secret] = []
        hidden = range(0)
        for trigger, start, _ in self._triggers.find_matches_as_indexes(lowered, True):
            if start in hidden:
                continue
            for find in self._finders[trigger]:
                for found in find(text, start):
                    secret = (
                        _to_end_of_word(text, found) if found.end - start > REACH // 2 else found
                    )
                    secrets.append(secret)
                    # A name near the end of one secret may announce another beyond it.
                    if secret.end - _LONGEST_NAME > max(hidden.stop, secret.start):
                        hidden = range(secret.start + 1, secret.end - _LONGEST_NAME)
        if len(secrets) > 1:
            secrets.sort(key=lambda secret: (secret.start, _RANKS.get(secret.kind, len(_RANKS))))
        return secrets


def _to_end_of_word(text: str, secret: Secret) -> Secret:
    """A secret that may have run to the end of its rule's reach, with the rest of it."""
    rest = compiled(r"[^\s\"']++").match(text, secret.end)
    return secret._replace(end=rest.end()) if rest else secret
