import json

import pytest

from copilot_hangar.core.text.redaction import redact
from support.world import edited, event, lines, ran, request, snapshot

# Made up, and assembled here so that no scanner takes this file for a leak.
RANDOM = "Zq8xW3vN5mK1pL7rT9yB2cD4fG6hJ0sA"
TOKENS = {
    "ghp_" + RANDOM + "abcd": "github-token",
    "github_pat_" + "11AAAA_" + RANDOM: "github-token",
    "glpat-" + RANDOM: "gitlab-token",
    "AKIA" + "Q3EGW7K2XN5PLM4Z": "aws-key",
    "sk-" + RANDOM: "openai-key",
    "sk-proj-" + RANDOM + "_a-b": "openai-key",
    "sk-ant-" + "api03-" + RANDOM: "anthropic-key",
    "xoxb-" + "1234567890-" + RANDOM: "slack-token",
    "AIza" + RANDOM + "abc": "google-key",
    "npm_" + RANDOM + "abcd": "npm-token",
    "sk_live_" + RANDOM: "stripe-key",
    "hf_" + RANDOM: "huggingface-token",
    "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIxIn0." + RANDOM: "jwt",
}
KEY_LINES = f"{RANDOM}{RANDOM}\n{RANDOM}+/\nab=="
IN_CONTEXT = [
    ("Authorization: Bearer {}", RANDOM),
    ("-H 'authorization: basic {}'", "ZGV2Omh1bnRlcjI="),
    ("postgres://dev:{}@db:5432/app", "hunter2"),
    ("redis://:{}@cache", "p@ss!word"),
    ("Server=db;User Id=sa;Password={};Encrypt=true", "correcthorse"),
    ("AccountName=x;AccountKey={};EndpointSuffix=y", RANDOM + "+/=="),
    ("export DB_PASSWORD={}", "swordfish"),
    ("aws_secret_access_key = {}", "wJalr/K7MDENG/" + RANDOM),
    ('api_key = "{}"', RANDOM),
    ('{{"clientSecret": "{}"}}', RANDOM),
    ('{{\\"password\\": \\"{}\\"}}', "hunter2"),
    ("password: {}", "s3cr3t-Passw0rd"),
    ("password: str = '{}'", "letmein"),
    ("X-Api-Key: {}", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
    ("mysql --password={} app", "swordfish"),
    ("curl -u dev:{} https://example.com", "hunter22"),
    ("https://x.example/a?sv=1&sig={}&se=2", RANDOM),
    ("//registry.example/:_authToken={}", RANDOM),
    ("POSTGRES_PASSWORD: {}", "SuperSecret123"),
    ("spring.datasource.password={}", "MyPassword123"),
    ("AZURE_OPENAI_KEY={}", "0123456789abcdef" * 2),
    ("api_key: `{}`", "a8f3k2j4h5g6f7d8s9a0"),
    ("**Password:** {}", "S3cr3tPw9x"),
    ('password          = "{}"', "S3cr3tPw9x"),
    ("DB_PASSWORD={}", "Xk9(mQ2v&L8pz"),
    ('"password": "{}"', "$uperS3cret!"),
    ("postgres://u:{}@db/x", "$ecret99"),
    ("Password={};Server=x", "hunter"),
    ("mysql -u root -p{} app", "S3cr3tPass"),
    ("docker login -u dev -p {}", "S3cr3tPass"),
    ("deploy --token {} now", RANDOM),
    ("aws configure set aws_secret_access_key {}", RANDOM),
    ("<password>{}</password>", "S3cr3tPw9x"),
    ("- name: DB_PASSWORD\n  value: {}", "S3cr3tPw9x"),
    ("https://{}@github.com/a/b", "0123456789abcdef0123" * 2),
    ("İstanbul İzmir TOKEN={} end", RANDOM),
]
ORDINARY = [
    "commit 49c23cd13e874527526c2d7466e6b975d2739c95",
    "id f66de849-84ab-4c84-a282-dad40a7d8fb7",
    "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "token = refresh_token",
    "token = get_token(user2)",
    "token = base64.b64encode(raw)",
    "password = os.environ['DB_PASSWORD']",
    "secret: process.env.OAUTH2_SECRET,",
    "connect(password=password, token=oauth2_token)",
    "def login(password: str, token: Optional[str]) -> None:",
    "if token == 'abcdef123456':",
    "API_KEY=${API_KEY}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'API_KEY="your-api-key-here"',
    "max_tokens=100000",
    "MAX_TOKEN=100000000",
    '"password": "Enter your password"',
    "cache_key = 'users-v2-by-id'",
    "PWD=/home/dev/src",
    "postgres://dev:${PASSWORD}@db/app",
    "http://localhost:8080/users/@me",
    "git@github.com:contoso/api.git",
    "Use a Bearer token, or bearer authentication.",
    "the task-queue-with-a-rather-long-name and disk-0123456789abcdefghijklmn",
    "npm_config_registry_with_a_long_suffix_here",
    "if line == '-----BEGIN PRIVATE KEY-----': pass",
    "Token: expired at noon",
    'print("Enter password: " + name + " now")',
    "input('password: ') or x == 'a'",
    "https://example.com:8080?email=a@b.com",
    '{"password": "required"}',
    'password: "must be at least 8 characters"',
    'first_pass = "done"',
    "token: ERC20Token",
    "CSRF_TOKEN=request.token",
    "OLDPWD=C:\\src",
    "PRIMARY_KEY=customer_id_and_region_2024",
]


@pytest.mark.parametrize("around", ["{}", "Use `{}`.", '"a\\n{}"', "KEY={}"])
@pytest.mark.parametrize(("token", "kind"), TOKENS.items())
def test_provider_tokens(token, kind, around):
    assert redact(around.format(token)) == around.format(f"[redacted:{kind}]")


@pytest.mark.parametrize(("around", "secret"), IN_CONTEXT)
def test_secrets_known_by_their_place(around, secret):
    kinds = ("password", "secret", "bearer-token", "authorization")
    assert redact(around.format(secret)) in [around.format(f"[redacted:{k}]") for k in kinds]


@pytest.mark.parametrize("label", ["", "RSA ", "OPENSSH "])
@pytest.mark.parametrize("newline", ["\n", "\\n"])
def test_private_keys_whole_or_cut_short(label, newline):
    begin, end = (f"-----{word} {label}PRIVATE KEY-----" for word in ("BEGIN", "END"))
    whole = f"{begin}\n{KEY_LINES}\n{end}".replace("\n", newline)
    assert redact(f"Here: {whole} Thanks") == "Here: [redacted:private-key] Thanks"
    assert RANDOM not in redact(whole.replace(end, ""))


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays_readable(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "unit",
    ["eyJ", "eyJ-", "eyJaaaaaaaaa.", "sk-", "AKIA", "://a:", "://@", "token=", "token='", " ",
     "password:", "bearer ", "-----BEGIN PRIVATE KEY-----" + "A" * 16, "api_key=a.", "curl -u ",
     "mysql", " login ", "password>", "token=a(", "token=,", "secret`"],
)  # fmt: skip
def test_a_long_run_of_near_misses_ends(unit):
    """A quadratic pattern would take minutes on these."""
    token = next(iter(TOKENS))
    assert token not in redact(unit * (100_000 // len(unit)) + f"\n\n= : @ {token}")


def test_no_planted_secret_reaches_the_cache_or_any_output(world):
    secrets = " ".join(TOKENS)
    summary = f"<checkpoint_title>{secrets}</checkpoint_title><next_steps>{secrets}</next_steps>"
    everywhere = lines(
        event("assistant.message", content="", reasoningText=secrets),
        event("session.compaction_complete", summaryContent=summary),
        event("session.error", message=secrets),
    )
    more = everywhere + ran(f"login {secrets}", 1, "x" * 3990 + f" {secrets}") + edited(secrets)
    ids = [
        world.cli(secrets, "y " * 145 + secrets, secrets, more=more, branch=secrets, cwd=secrets),
        world.chat(snapshot(request(secrets, secrets), customTitle=f"About {secrets}")),
    ]
    world.file("W", *ids)
    outputs = [world.run("list").stdout, *(json.dumps(world.show(each)) for each in ids)]
    cached = [path.read_bytes() for path in world.own.cache_folder.rglob("*") if path.is_file()]
    for content in [*map(str.encode, outputs), *cached]:
        assert RANDOM[:8].lower().encode() not in content.lower()
    # The index compresses its files, so it is asked too.
    assert world.json("search", "redacted")["total"] == 2
    assert world.json("search", RANDOM)["total"] == 0
    assert world.show(ids[1], "--no-redact")["messages"][0]["content"] == secrets
    assert world.show(ids[1], "--no-redact")["title"] == f"About {secrets}"
