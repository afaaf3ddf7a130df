"""Secrets that can be told by their own shape, wherever they stand."""

from __future__ import annotations

import re
import sys

from .rule import GUTTER, NEWLINE, WORD_START, SecretRule

_ALNUM, _URL_SAFE, _HEX, _BASE64 = "[A-Za-z0-9]", r"[\w-]", "[a-f0-9]", "[A-Za-z0-9+/=]"
_SAMPLE = "0a1b2c3d4e5f6a7b8c9d" * 5

# The kind, the prefixes that announce it, the alphabet of the rest, and its least length.
_PREFIXED = (
    ("github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w", 20),
    ("gitlab-token", "glpat- glrt- gldt- glptt- glcbt- gloas- glagent-", _URL_SAFE, 20),
    ("anthropic-key", "sk-ant-", _URL_SAFE, 20),
    ("openai-key", "sk-proj- sk-svcacct- sk-admin- sk-or-", _URL_SAFE, 20),
    ("openai-key", "sk-", _ALNUM, 20),
    ("slack-webhook", "hooks.slack.com/services/ hooks.slack.com/triggers/", r"[\w/]", 20),
    ("discord-webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", r"[\w/-]", 40),
    ("teams-webhook", "webhook.office.com/webhookb2/", r"[\w/@-]", 40),
    ("google-key", "AIza GOCSPX-", _URL_SAFE, 20),
    ("google-key", "ya29. ya29.c. 1//0", _URL_SAFE, 20),
    ("npm-token", "npm_", _ALNUM, 30),
    ("pypi-token", "pypi-AgE", _URL_SAFE, 30),
    ("nuget-key", "oy2", "[a-z0-9]", 43),
    ("rubygems-key", "rubygems_", _HEX, 48),
    ("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_", _ALNUM, 16),
    ("stripe-key", "whsec_", _BASE64, 16),
    ("huggingface-token", "hf_", _ALNUM, 30),
    ("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", _HEX, 40),
    ("docker-token", "dckr_pat_ dckr_oat_", _URL_SAFE, 20),
    ("databricks-token", "dapi", _HEX, 32),
    ("vault-token", "hvs. hvb. hvr.", _URL_SAFE, 24),
    ("pulumi-token", "pul-", _HEX, 40),
    ("doppler-token", "dp.pt. dp.ct. dp.sa.", _ALNUM, 40),
    ("atlassian-token", "ATATT3 ATCTT3", r"[\w=-]", 40),
    ("shopify-token", "shpat_ shpss_ shpca_ shppa_", _HEX, 32),
    ("square-token", "sq0atp- sq0csp-", _URL_SAFE, 22),
    ("grafana-token", "glsa_ glc_", r"[\w+/=]", 32),
    ("sentry-token", "sntrys_ sntryu_", r"[\w+/=]", 40),
    ("sonar-token", "squ_ sqp_ sqa_", _HEX, 40),
    ("new-relic-key", "NRAK- NRII-", _ALNUM, 27),
    ("postman-key", "PMAK-", "[a-f0-9-]", 50),
    ("linear-key", "lin_api_", _ALNUM, 32),
    ("notion-token", "ntn_", _ALNUM, 40),
    ("figma-token", "figd_", _URL_SAFE, 32),
    ("supabase-key", "sbp_ sb_secret_", _URL_SAFE, 30),
    ("planetscale-token", "pscale_tkn_ pscale_pw_", _URL_SAFE, 32),
    ("netlify-token", "nfp_", _ALNUM, 32),
    ("tailscale-key", "tskey-", _URL_SAFE, 30),
    ("groq-key", "gsk_", _ALNUM, 40),
    ("xai-key", "xai-", _ALNUM, 40),
    ("perplexity-key", "pplx-", _ALNUM, 40),
    ("replicate-token", "r8_", _ALNUM, 36),
    ("langsmith-key", "lsv2_pt_ lsv2_sk_", r"\w", 32),
    ("private-key", "AGE-SECRET-KEY-1", _ALNUM, 50),
)


def _prefixed(kind: str, prefixes: str, rest: str, sample: str) -> SecretRule:
    triggers = prefixes.split()
    pattern = f"{WORD_START}(?:{'|'.join(map(re.escape, triggers))}){rest}"
    return SecretRule(
        kind, triggers, pattern, [f"use «{prefix}{sample}» here" for prefix in triggers]
    )


_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_BEGIN, _END = "-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----"
_KEY_LINE_BREAK = rf"(?:[\"',+ \t]{{0,8}}+{NEWLINE}{GUTTER}){{0,3}}[\"'# \t]{{0,40}}+"

RULES = (
    *(
        _prefixed(kind, prefixes, f"{alphabet}{{{length},}}+", _SAMPLE[:length])
        for kind, prefixes, alphabet, length in _PREFIXED
    ),
    _prefixed("aws-key", "AKIA ASIA", r"[A-Z0-9]{16}\b", _SAMPLE[:16].upper()),
    _prefixed(
        "slack-token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[\w-]{10,}+", _SAMPLE
    ),
    _prefixed("sendgrid-key", "SG.", r"[\w-]{16,64}+\.[\w-]{16,}+", f"{_SAMPLE[:22]}.{_SAMPLE}"),
    _prefixed(
        "jwt",
        "eyJ",
        r"(?<![_-]eyJ)[\w-]{8,}+\.(?:[\w-]{1000,}+\Z|[\w-]{2,}+(?:\.[\w-]*+)(?:\.[\w-]{16,}+)*+)",
        f"{_SAMPLE}.{_SAMPLE}.{_SAMPLE}",
    ),
    SecretRule(
        "azure-key",  # A client secret of Microsoft Entra.
        ["7Q~", "8Q~"],
        r"[78]Q~[\w~.-]{30,40}+",
        [f"it is «abc8Q~{_SAMPLE[:34]}» now"],
        before=r"([\w~.-]{3})",
    ),
    SecretRule(
        "azure-key",  # The marks inside keys of Storage, Cosmos DB, Service Bus, DevOps and others.
        "+ASt ACDb +ASb +AEh +ARm +ACR +ABa AzCa AzFu AzSe AIoT JQQJ99".split(),
        r"(?:\+A(?:St|Sb|Eh|Rm|CR|Ba)|ACDb|Az(?:Ca|Fu|Se)|AIoT|JQQJ99)[\w+/-]{5,40}+={0,2}",
        [f"key1 «{_SAMPLE[:76]}+AStAbCdEf==»", f"«{_SAMPLE[:52]}JQQJ99{_SAMPLE[:26]}»"],
        before=r"(?<![\w+/-])([\w+/-]{33,80}+)",
    ),
    SecretRule(
        "terraform-token",
        [".atlasv1."],
        r"\.atlasv1\.[\w=-]{40,}+",
        [f"«{_SAMPLE[:14]}.atlasv1.{_SAMPLE}»"],
        before=r"(\w{14})",
    ),
    SecretRule(
        "telegram-token",
        [":AA"],
        r":AA[\w-]{32,33}+(?![\w-])",
        [f"https://api.telegram.org/bot«123456789:AA{_SAMPLE[:33]}»/getMe"],
        before=r"(\d{8,10})",
    ),
    SecretRule(
        "private-key",  # Up to its last line or, if that was cut off, for as long as it goes on.
        ["-----BEGIN "],
        rf"-----BEGIN {_KEY_LABEL}(?=[\s\S]{{0,200}}?[A-Za-z0-9+/]{{16}})"
        rf"(?:(?:[^-]|-(?!----(?:BEGIN|END))){{0,5000}}+-----END {_KEY_LABEL}"
        rf"|(?:{_KEY_LINE_BREAK}(?:{_BASE64}{{16,}}+|[A-Z][\w-]{{1,20}}: [^\n]{{0,80}}))++"
        rf"(?:(?:{_KEY_LINE_BREAK}{_BASE64}{{1,15}}+){{0,2}}"
        rf"{_KEY_LINE_BREAK}-----END {_KEY_LABEL})?)",
        [f"«{_BEGIN}\n{_SAMPLE}\nab==\n{_END}»", f"+«{_BEGIN}\n+{_SAMPLE}\n+{_SAMPLE}»\n(cut)"],
        reach=sys.maxsize // 2,
    ),
    SecretRule(
        "private-key",  # Without its first line: DER of RSA, EC and Ed25519 keys, and OpenSSH's.
        ["MII", "MHcCAQEEI", "MIGHAgEAM", "MC4CAQAwBQYDK2V", "b3BlbnNzaC1rZXktdjE"],
        rf"{WORD_START}(?:MII{_BASE64}{{3}}IBA[ADz]|MHcCAQEEI|MIGHAgEAM|MC4CAQAwBQYDK2V|b3BlbnNz)"
        rf"{_BASE64}{{30,}}+(?:{NEWLINE}{GUTTER} {{0,40}}+{_BASE64}{{16,}}+)*+",
        [f"«MIIEvQIBADAN{_SAMPLE}\n{_SAMPLE}»\nThanks"],
    ),
    SecretRule(
        "private-key",  # A key file in base64. What must follow is "PRIVATE KEY" at any offset.
        ["LS0tLS1CRUdJTi"],
        r"LS0tLS1CRUdJTi\w{0,24}?(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)"
        rf"{_BASE64}++(?:{NEWLINE}{GUTTER} {{0,40}}+{_BASE64}{{16,}}+)*+",
        [f"«LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0t{_SAMPLE}»"],
    ),
    SecretRule(
        "private-key",  # PuTTY's format.
        ["Private-Lines: "],
        rf"Private-Lines: \d+\s+({_BASE64}{{16,}}+(?:\s+{_BASE64}++(?![-\w]))*+)",
        [f"Private-Lines: 2\n«{_SAMPLE}\n{_SAMPLE}»\nPrivate-MAC"],
    ),
    SecretRule(
        "secret",  # Docker's {"auths":…} and Google's {"type": "service_account",…} in base64.
        ["eyJhdXRocyI6", "ewoJImF1dGhzIjo", "ewogICJhdXRocyI6", "ewogICJ0eXBlIjogInNlcnZpY2Vf"],
        rf"{_BASE64}{{40,}}+",
        [f"config «eyJhdXRocyI6{_SAMPLE}»"],
    ),
)
