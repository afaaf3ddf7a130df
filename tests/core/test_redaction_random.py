"""However a generated secret happens to begin or end, it is hidden."""

import base64
import random
import string
from urllib.parse import quote

import pytest

from copilot_hangar.core.text.redaction import redact

COUNT = 10_000
ALPHANUMERIC = string.ascii_letters + string.digits
URL_SAFE = ALPHANUMERIC + "_-"
HEX = "0123456789abcdef"
SYMBOLS = "!#$%&()*+,-./:;<=>?@[]^_{|}~"

# As the providers issue them: a prefix, an alphabet and a length.
ISSUED = [
    ("ghp_", ALPHANUMERIC, 36),
    ("github_pat_", ALPHANUMERIC + "_", 82),
    ("glpat-", URL_SAFE, 20),
    ("AKIA", string.ascii_uppercase + "234567", 16),
    ("sk-", ALPHANUMERIC, 48),
    ("sk-proj-", URL_SAFE, 156),
    ("sk-ant-api03-", URL_SAFE, 95),
    ("xoxb-1234567890-", ALPHANUMERIC, 24),
    ("AIza", URL_SAFE, 35),
    ("GOCSPX-", URL_SAFE, 28),
    ("npm_", ALPHANUMERIC, 36),
    ("pypi-AgE", URL_SAFE, 150),
    ("sk_live_", ALPHANUMERIC, 24),
    ("hf_", string.ascii_letters, 34),
    ("SG.0a1b2c3d4e5f6a7b8c9d0e.", URL_SAFE, 43),
    ("dop_v1_", HEX, 64),
    ("dckr_pat_", URL_SAFE, 27),
    ("dapi", HEX, 32),
    ("hvs.", URL_SAFE, 90),
    ("abc8Q~", URL_SAFE + "~.", 34),
    ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", URL_SAFE, 43),
]


def drawn(alphabet, length):
    letters = "".join(random.Random(alphabet).choices(alphabet, k=COUNT * length))
    return [letters[start : start + length] for start in range(0, len(letters), length)]


def in_base64(size):
    rng = random.Random(size)
    return [base64.b64encode(rng.randbytes(size)).decode() for _ in range(COUNT)]


def leaks(shape, values):
    """The results in which eight characters of the value can still be read."""
    results = ((redact(shape % value), value) for value in values)
    return [
        result
        for result, value in results
        if any(value[start : start + 8] in result for start in range(len(value) - 7))
    ]


@pytest.mark.parametrize(("prefix", "alphabet", "length"), ISSUED, ids=[each[0] for each in ISSUED])
def test_a_providers_tokens_are_hidden_whole(prefix, alphabet, length):
    results = {redact(f"use {prefix}{rest} here") for rest in drawn(alphabet, length)}
    assert [result.partition(":")[0] for result in results] == ["use [redacted"]
    assert results.pop().endswith("] here")


def test_azure_sas_signatures():
    signatures = [quote(each, safe="") for each in in_base64(32)]
    assert leaks("https://a.blob.core.windows.net/c?sp=r&sig=%s&se=2027", signatures) == []


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ("AccountName=a;AccountKey=%s;EndpointSuffix=core.windows.net", 64),
        ("aws_secret_access_key = %s", 30),
        ('"primaryKey": "%s"', 32),
        ("Authorization: Basic %s", 18),
    ],
)
def test_keys_in_base64(shape, size):
    assert leaks(shape, in_base64(size)) == []


@pytest.mark.parametrize(
    ("shape", "reserved"),
    [
        ("DB_PASSWORD=%s", ""),
        ("export DB_PASSWORD='%s'", ""),
        ('{"password": "%s"}', ""),
        ("  password: %s", ""),
        ("Server=db;Password=%s;Encrypt=true", ";"),
        ("az login -u app -p '%s'", ""),
        ("postgres://app:%s@db/app", "<>"),
    ],
)
def test_generated_passwords(shape, reserved):
    alphabet = "".join(each for each in ALPHANUMERIC + SYMBOLS if each not in reserved)
    assert leaks(shape, drawn(alphabet, 16)) == []
