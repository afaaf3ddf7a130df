"""Secrets that are known by their place in a URL, a header, a statement, a file or a call."""

from __future__ import annotations

from .rule import (
    GUTTER,
    NEWLINE,
    NEXT_LINE,
    QUOTE,
    REST_OF_LINE,
    STRING,
    SecretRule,
    compiled,
)
from .values import is_generated, is_literal, is_token, is_unlike_a_word, is_wordy

_FIRST_ARGUMENT = r"\s{0,40}+(?:\\?\"[^\"\n]{0,200}+\"|'[^'\n]{0,200}+'|[\w.]{1,60}+),\s{0,40}+"
_INDENTED_LINES = rf"(?:{NEWLINE}{GUTTER}(?P=indent) {REST_OF_LINE}){{1,60}}+"
_YAML_VALUE = rf"[\w.]: ++{QUOTE}?([^\s\"'|>](?:[^\r\n\"'\\]++|\\(?![rn\"]))*+)"
_KEY = "0a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d"


def _is_credentials(value: str) -> bool:
    """Whether what follows `Basic` is base64, which need not hold a digit, or some other token."""
    is_base64 = compiled(r"(?=.+[A-Z])(?=.*[a-z])(?:[A-Za-z+/=]{4}){3,}").fullmatch(value)
    return bool(is_base64) or is_token(value)


RULES = (
    # URLs
    SecretRule(
        "password",
        ["://"],
        r"://[^\s/:\"'`\[]{0,200}+:"
        r"(?!\d{2,5}[/?#,)\]](?:[\w/?&=.%-]{0,200}[/=])?[a-z\d._-]*+@|\$?\{\w+\}/)"
        # The password may hold @ itself: it ends before an evident host, or else at the last one.
        r"(?:([^\s\"'`<>]{1,200}?)@(?=[a-z\d.-]{2,80}(?:\.[a-z]{2,}|:\d{2,5})(?![\w@]))"
        r"(?![^\s/\"'`,]{0,60}@)|([^\s\"'`<>]{1,200})@(?=[\w\[${%<]))",
        ["postgres://app:«a/b#c@d1»@db:5432/app", "redis://:«hunter2»@cache"],
        is_literal,
    ),
    SecretRule(
        "password",
        ["://"],
        r"://([0-9A-Za-z]{32,200}+)(?::[\w-]{0,200}+)?@",
        [f"https://«{_KEY}»@dev.azure.com/a"],
    ),
    SecretRule(
        "password",  # The connection strings of Go's MySQL driver and of Oracle.
        ["@tcp(", "@//"],
        r"(?=@(?:tcp\(|//\w))",
        ["app:«hunter2»@tcp(db:3306)/app", "jdbc:oracle:thin:app/«hunter2»@//db"],
        is_literal,
        before=r"\b(?:jdbc:oracle:thin:\w+/|\w++[:/](?!/))([^\s\"'`]{4,100}+)",
    ),
    SecretRule(
        "secret",
        ["sig=", "signature=", "sig%3D"],
        r"(?i)(?:(?<![a-z])|(?<=\\n))sig(?:nature)?(?:=|%3D)([\w%+/=-]{16,400}+)",
        [f"https://a.blob.core.windows.net/c?sp=r&sig=«%2F{_KEY}%3D»&se=1"],
        is_unlike_a_word,
    ),
    SecretRule(
        "secret",
        ["?code=", "&code="],
        r".code=([\w%+/=.-]{20,}+)",
        [f"https://a.azurewebsites.net/api/run?code=«{_KEY}==»"],
        is_token,
    ),
    # Headers
    SecretRule(
        "bearer-token",
        ["bearer ", "bearer%20", 'bearer"', 'bearer\\"'],
        r"(?i)bearer(?: +|%20|\\?\", \\?\")([\w.~+/=|%:-]{7,}[\w~+/=-])",
        [f"Authorization: Bearer «{_KEY}»"],
        is_token,
    ),
    SecretRule(
        "authorization",
        ["authorization"],
        r"(?i)(?!(?<=[a-z])authorization\W,)"
        r"authorization\W{1,8}(?:(?:basic|token|bot|api-?key|key|ssws|negotiate|ntlm|splunk"
        r"|sharedkey) ([\w+/=.:-]{8,}+)|([\w+/=.-]{20,}+))",
        ["Authorization: Basic «ZGV2Omh1bnRlcjI=»", f'{{"Authorization": "«{_KEY}»"}}'],
        _is_credentials,
    ),
    SecretRule(
        "secret",
        ["cookie:", 'cookie":', "cookie':", "--cookie ", ' -b "', " -b '", " -b \\"],
        r"(?i)(?:--cookie | -b |cookie[\"']?: ?)\\?[\"']?([\w.-]{1,80}+=[^\n\"']++)",
        [f"Cookie: theme=dark; sid=«{_KEY}»; .AspNetCore.Cookies=«{_KEY}»"],
        lambda value: len(value) >= 12 and is_token(value),
        each=r"=([^\s;]++)",
    ),
    # Statements and files
    SecretRule(
        "password",
        ["identified ", "password '", "password n'", "password('", 'password "', "password for"],
        r"(?:(?:IDENTIFIED|(?<=[\"'`] )identified)(?i:(?: with \w+)? by(?: password)? )"
        r"|(?:PASSWORD|(?i:(?<=with )password"
        r"|(?<=login )password|(?<=encrypted )password))(?: FOR \S{1,80}+ =)?[ (]N?)" + STRING,
        ["CREATE USER a IDENTIFIED BY '«hunter2»';", "alter role a with password '«hunter2»';"],
        is_literal,
    ),
    SecretRule(
        "password",
        ["identified by "],
        rf"(?i)identified by (?:{STRING}|(?!password|random)([^\s;'\"]++))",
        ["create user a identified by «hunter2»;", "alter user a identified by '«hunter2»';"],
        is_literal,
        before=r"(?i:(?:create|alter) user (?:if not exists )?|grant .* to )\S+\s+",
    ),
    SecretRule(
        "password",  # .netrc
        ["machine ", "default login"],
        rf"(?:machine [\w.:-]++|default)(?:{NEXT_LINE}| +)(?:login \S+?(?:{NEXT_LINE}| +))?"
        r"password +(\S++)",
        ["machine example.com\n  login me\n  password «hunter»"],
        is_literal,
    ),
    SecretRule(
        "password",  # .pgpass
        [":5432:"],
        r":5432:(?!\d)[\w*-]++:[\w*@.-]++:(\S++)",
        ["db:5432:app:dev:«hunter2»"],
        is_literal,
    ),
    SecretRule(
        "secret",  # Every value in a Kubernetes Secret, whatever its name.
        ["kind: Secret"],
        rf"kind: Secret\b(?:{NEWLINE}(?!{GUTTER}(?:--| *kind:)){REST_OF_LINE}){{0,30}}?"
        rf"{NEWLINE}{GUTTER}(?P<indent> *)(?:stringData|data):({_INDENTED_LINES})",
        ["kind: Secret\nmetadata:\n  name: db\ndata:\n  url: «aHVudGVy»\ntype: Opaque"],
        is_literal,
        each=_YAML_VALUE,
    ),
    SecretRule(
        "secret",  # The same as kubectl prints it, with the kind last.
        ["data:\n", "data:\r", "data:\\n"],
        rf"data:((?:{NEWLINE}{GUTTER} +(?!kind:)[\w.-]++: [\w+/=]++){{1,60}}+)"
        rf"{NEXT_LINE}kind: Secret\b",
        ["data:\n  url: «aHVudGVy»\n  other: «Y29ycmVjdA==»\nkind: Secret"],
        is_literal,
        each=_YAML_VALUE,
    ),
    SecretRule(
        "secret",  # A plain `Key` in the section that configures signing, as in appsettings.json.
        ['"jwt', "jwt:", '"authentication', '"encryption', "encryption:"],
        rf"{QUOTE}?\w{{3,24}}+{QUOTE}?:(?: ?\{{)?(?:{NEXT_LINE}[^\r\n{{}}]{{1,120}}?){{0,6}}?"
        rf"(?:{NEXT_LINE}| ?){QUOTE}?[Kk]ey{QUOTE}?: ?{STRING}",
        ['"Jwt": {\n  "Issuer": "app",\n  "Key": "«This is my signing phrase»"\n}'],
        is_literal,
    ),
    SecretRule(
        "secret",  # What az prints for a key or a password.
        ['"keyName', '"permissions'],
        rf"\"(?:keyName|permissions)\\?\": ?{QUOTE}\w++{QUOTE},(?:\s|{NEWLINE}|[+-]){{0,60}}+"
        rf"{QUOTE}value{QUOTE}: ?{STRING}",
        [f'"permissions": "FULL",\n "value": "«{_KEY}»"'],
        is_generated,
    ),
    SecretRule(
        "secret",  # What az prints for a secret in a Key Vault.
        [".vault.azure.net/secrets/"],
        rf"[\s\S]{{1,800}}?\"value\\?\": ?{STRING}",
        ['{"id": "https://a.vault.azure.net/secrets/db/1", "value": "«hunter2»"}'],
        is_literal,
    ),
    SecretRule(
        "secret",  # The rows of a table with a column of passwords or keys, as az prints it.
        ["  PASSWORD", "  Permissions  "],
        rf"[\w ]{{1,200}}+{NEXT_LINE}-{{3,}}+ [ -]++((?:{NEWLINE}{REST_OF_LINE}){{1,20}}+)",
        [f"USERNAME    PASSWORD\n----------  --------\nregistry    «{_KEY}»"],
        is_generated,
        each=r"[\w+/=~.-]{20,}+",
    ),
    SecretRule(
        "password",  # A user's name and password in one.
        ["creds: ", "credentials: ", "login: "],
        r"\w++: [\w.@-]{2,60}+(?: / |:|/)([^\s/\"'`\\]{6,100}+)(?![^\s\\])",
        ["credentials: admin / «Tr0ub4dor»"],
        lambda value: is_token(value) and not is_wordy(value),
    ),
    # Calls
    SecretRule(
        "secret",
        ["KeyCredential(", "ApiKey(", "SasCredential(", "GetBytes(", "Fernet("],
        rf"(?:(?i:(?<!Shared)KeyCredential|ApiKey|SasCredential|Fernet)\(\s{{0,40}}+b?"
        rf"|(?:(?<=SecurityKey\(Encoding\.UTF8\.)|(?<=SecurityKey\(Encoding\.ASCII\.))"
        rf"GetBytes\(){STRING}",
        [f'new AzureKeyCredential("«{_KEY}»")'],
        is_literal,
    ),
    SecretRule(
        "password",  # A user's name, then the password.
        ["Credential(", "Credentials(", "Auth(", "auth=(", ".login(", "Authentication("],
        rf"(?i:credentials?|auth=?|\.login|authentication)\((?:{_FIRST_ARGUMENT}){{1,2}}{STRING}",
        ['new ClientSecretCredential(tenant, app, "«hunter2»")', "smtp.login(user, '«hunter2»')"],
        is_unlike_a_word,
    ),
    SecretRule(
        "password",  # The same where the second argument can be nothing else.
        ["NetworkCredential(", "BasicAuth(", "auth=(", "X509Certificate2("],
        rf"\w++=?\({_FIRST_ARGUMENT}{STRING}",
        ['new NetworkCredential("dev", "«hunter»")', "get(url, auth=('dev', '«hunter»'))"],
        is_literal,
    ),
    SecretRule(
        "secret",
        ["Client("],
        rf"Client\((?:{_FIRST_ARGUMENT})?{STRING}",
        [f'new CosmosClient(endpoint, "«{_KEY}»")'],
        is_generated,
    ),
    SecretRule(
        "password",
        ["getConnection(", "mysqli_connect(", "new mysqli(", "new PDO(", "jwt.sign("],
        rf"(?:jwt\.sign\((?:\{{[^}}\n]{{0,200}}+\}}|\w++), ?"
        rf"|(?!jwt)[\w ]++\((?:{_FIRST_ARGUMENT}){{2}})"
        rf"{STRING}",
        ['DriverManager.getConnection(url, "dev", "«hunter2»")', "jwt.sign(user, '«hunter2»')"],
        is_literal,
    ),
)
