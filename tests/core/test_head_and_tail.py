import base64
import random

import pytest

from copilot_hangar.core.text.redaction import head_and_tail, make_safe, redactor

BODY = base64.b64encode(random.Random(1).randbytes(48_000)).decode()
FILLER = "an ordinary line\n" * 3000


def key_file(size):
    lines = [BODY[start : start + 64] for start in range(0, size, 64)]
    begin, end = (f"-----{word} PRIVATE KEY-----" for word in ("BEGIN", "END"))
    return "\n".join([begin, *lines, end])


def test_a_short_text_is_only_made_safe():
    assert head_and_tail("\x1b[31mPASSWORD=hunter2\r\n", 10, 10) == "PASSWORD=[redacted:password]\n"


def test_cuts_fall_at_line_ends():
    assert head_and_tail("one\ntwo\nthree\nfour\nfive\nsix", 10, 10) == "one\ntwo\n…\nfive\nsix"


def test_a_line_that_just_fits_is_kept():
    assert head_and_tail("one\ntwo\nthree\nfour\nfive\nsix", 7, 8) == "one\ntwo\n…\nfive\nsix"


def test_a_long_line_is_cut_within():
    assert head_and_tail("a\n" + "b" * 100 + "\nc", 6, 6) == "a\nbbbb\n…\nbbbb\nc"


def test_either_end_can_be_left_out():
    assert head_and_tail("one\ntwo\nthree", 0, 5) == "…\nthree"
    assert head_and_tail("one\ntwo\nthree", 3, 0) == "one\n…"


@pytest.mark.parametrize(
    "secret",
    [
        f"- name: DB_PASSWORD\n  value: {BODY[:20]}",
        f"echo {BODY[:20]} | docker login --password-stdin",
        f"password: |\n  {BODY[:40]}\n  {BODY[40:80]}",
        f"postgres://app:{BODY[:20]}@db/app",
        f"ghp_\x1b[0m{BODY[:36].replace('+', 'a').replace('/', 'b')}",
        f'"access_token": "{BODY}"',
        key_file(1600),
        key_file(len(BODY)),
    ],
    ids=range(8),
)
def test_no_cut_exposes_a_secret(secret):
    text = f"{FILLER}{secret}\n{FILLER}"
    parts = {BODY[start : start + 6] for start in range(len(BODY) - 5)}
    for inside in range(0, len(secret), len(secret) // 40 or 1):
        size = len(FILLER) + inside
        head = head_and_tail(text, size, 0)[len(FILLER) - 20 :]
        tail = head_and_tail(text, 0, size)[: 20 - len(FILLER)]
        # With nothing else to keep, the cut falls inside a line too.
        for shown in (
            head,
            tail,
            head_and_tail(secret, inside, 0),
            head_and_tail(secret, 0, inside),
        ):
            assert parts.isdisjoint(shown[start : start + 6] for start in range(len(shown)))


def test_the_middle_is_not_searched(monkeypatch):
    searched = []
    monkeypatch.setattr(
        redactor, "_secret_finder", lambda: lambda text: searched.append(text) or []
    )
    head_and_tail(FILLER * 40, 500, 500)
    assert 0 < sum(map(len, searched)) < 30_000


def test_the_ends_read_as_in_the_whole_text():
    text = f"TOKEN={BODY[:30]}\n{FILLER}PASSWORD=hunter2"
    head, tail = head_and_tail(text, 60, 40).split("\n…\n")
    assert "[redacted:secret]" in head and make_safe(text).startswith(head)
    assert "[redacted:password]" in tail and make_safe(text).endswith(tail)
