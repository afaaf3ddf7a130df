"""Secrets that are known by their place in a URL, a header, a command, a statement or a call."""

from __future__ import annotations

from .rule import GAP, GUTTER, NEWLINE, NEXT_LINE, QUOTE, REST_OF_LINE, WORD_START, Rule, compiled
from .values import is_generated, is_literal, is_token, is_unlike_a_word

_STRING = r"(?:\\\"([^\n]{1,400}?)\\\"|\"((?:[^\"\n\\]|\\.)++)\"|'((?:[^'\n]|'')++)')"
_ARGUMENT = rf"(?:{_STRING}|((?!-[a-z-]+(?!\S))[^\s\"'`|<>]\S{{0,400}}?)[\"'`]?(?=\s|\\n\s|$))"
_WORD = r"(?:\"[^\"\n]{0,200}+\"|'[^'\n]{0,200}+'|[^\s|;&]{1,200}?)"
_WORDS = rf"(?:{GAP}(?>{_WORD}(?=\s))){{0,16}}?{GAP}"
"""Any other arguments of the same command."""
_FIRST_ARGUMENT = r"\s{0,40}+(?:\\?\"[^\"\n]{0,200}+\"|'[^'\n]{0,200}+'|[\w.]{1,60}+),\s{0,40}+"
_INDENTED_LINES = rf"(?:{NEWLINE}{GUTTER}(?P=indent) {REST_OF_LINE}){{1,60}}+"
_YAML_VALUE = rf"[\w.]: ++{QUOTE}?([^\s\"'|>](?:[^\r\n\"'\\]++|\\(?![rn\"]))*+)"
_KEY = "0a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d"


def _option(commands: str, option: str, *examples: str) -> Rule:
    """The rule for an option that takes a password only in these commands."""
    triggers = commands.split(", ")
    command = f"(?i:{'|'.join(triggers)})"
    pattern = rf"{WORD_START}{command}[\w.-]{{0,12}}+{_WORDS}(?:{option}){_ARGUMENT}"
    return Rule("password", triggers, pattern, examples, is_literal)


def _is_credentials(value: str) -> bool:
    """Whether what follows `Basic` is base64, which need not hold a digit, or some other token."""
    is_base64 = compiled(r"(?=.+[A-Z])(?=.*[a-z])(?:[A-Za-z+/=]{4}){3,}").fullmatch(value)
    return bool(is_base64) or is_token(value)


RULES = (
    # URLs
    Rule(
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
    Rule(
        "password",
        ["://"],
        r"://([0-9A-Za-z]{32,200}+)(?::[\w-]{0,20})?@",
        [f"https://«{_KEY}»@dev.azure.com/a"],
    ),
    Rule(
        "password",  # The connection strings of Go's MySQL driver and of Oracle.
        ["@tcp(", "@//"],
        r"(?=@(?:tcp\(|//\w))",
        ["app:«hunter2»@tcp(db:3306)/app", "jdbc:oracle:thin:app/«hunter2»@//db"],
        is_literal,
        before=r"\b(?:jdbc:oracle:thin:\w+/|\w++[:/](?!/))([^\s\"'`]{4,100}+)",
    ),
    Rule(
        "secret",
        ["sig=", "signature="],
        r"(?i)(?:(?<![a-z])|(?<=%26))sig(?:nature)?=([\w%+/=-]{16,}+)",
        [f"https://a.blob.core.windows.net/c?sp=r&sig=«%2F{_KEY}%3D»&se=1"],
        is_unlike_a_word,
    ),
    Rule(
        "secret",
        ["?code=", "&code="],
        r".code=([\w%+/=.-]{20,}+)",
        [f"https://a.azurewebsites.net/api/run?code=«{_KEY}==»"],
        is_token,
    ),
    # Headers
    Rule(
        "bearer-token",
        ["bearer ", 'bearer"', 'bearer\\"'],
        r"(?i)bearer(?: +|\\?\", \\?\")([\w.~+/=|%:-]{7,}[\w~+/=-])",
        [f"Authorization: Bearer «{_KEY}»"],
        is_token,
    ),
    Rule(
        "authorization",
        ["authorization"],
        r"(?i)authorization\W{1,8}(?:(?:basic|token|bot|api-?key|key|ssws|negotiate|ntlm|splunk"
        r"|sharedkey) ([\w+/=.:-]{8,}+)|([\w+/=.-]{20,}+))",
        ["Authorization: Basic «ZGV2Omh1bnRlcjI=»", f'{{"Authorization": "«{_KEY}»"}}'],
        _is_credentials,
    ),
    Rule(
        "secret",
        ["cookie:", 'cookie":', "cookie':", "--cookie ", ' -b "', " -b '", " -b \\"],
        r"(?i)(?:--cookie | -b |cookie[\"']?: ?)\\?[\"']?([\w.-]{1,80}+=[^\n\"']++)",
        [f"Cookie: theme=dark; sid=«{_KEY}»; .AspNetCore.Cookies=«{_KEY}»"],
        lambda value: len(value) >= 12 and is_token(value),
        each=r"=([^\s;]++)",
    ),
    # Commands
    _option("mysql, mariadb", "-p(?! )", "mysqldump -u root -p«hunter2» app"),
    _option(
        "az login, acr login, docker login, podman login, registry login, oc login, cf login, "
        "oras login, az sql, az postgres, az mysql, sshpass, mongo, mosquitto_, nuget add, "
        "nuget update, dev-certs",
        rf"-p{GAP}(?!\d+:\d)",
        "az login --service-principal \\\n  -u app \\\n  -p «hunter2» \\\n  --tenant t",
        "sshpass -p '«correct horse»' ssh dev@host",
    ),
    _option("ssh-keygen", f"-[NP]{GAP}", "ssh-keygen -t ed25519 -N '«correct horse»'"),
    _option("docker login, registry login", "<<< ?", "docker login --password-stdin <<< «hunter2»"),
    _option("sqlplus, expdp, impdp", r"\w++/", "sqlplus app/«hunter2»"),
    _option("smbclient", rf"-U{GAP}[^\s%]++%", "smbclient //host/share -U dev%«hunter2»"),
    _option("sqlcmd, osql, bcp, ipmitool", f"-P{GAP}?", "sqlcmd -S db -U sa -P «hunter2»"),
    _option("redis-cli, valkey-cli", f"-a{GAP}", "redis-cli -h cache -a «hunter2» ping"),
    _option("ldapsearch, ldapadd, ldapmodify", f"-w{GAP}", "ldapsearch -x -w «hunter2»"),
    _option("unzip, zip -", f"-P{GAP}", "unzip -P «hunter2» a.zip"),
    _option("signtool, cmdkey, schtasks", f"/r?p{GAP}|/pass:", "signtool sign /p «hunter2» a.exe"),
    _option("nuget push", f"-k{GAP}", "dotnet nuget push a.nupkg -k «hunter2»"),
    _option(
        "openssl", f"-pass(?:in|out|word)?{GAP}pass:|-k{GAP}", "openssl rsa -passin pass:«abcd»"
    ),
    _option("htpasswd", rf"-\w*b\w*(?:{GAP}\S++){{1,2}}{GAP}", "htpasswd -b users dev «hunter2»"),
    _option("net user", rf"(?!/)\S++{GAP}(?!/)", "net user dev «hunter2» /add"),
    _option("net use", rf"/user:\S++{GAP}(?!/)", r"net use Z: \\host\share /user:dev «hunter2»"),
    _option("rabbitmqctl", r"(?:add_user|change_password) \S++ ", "rabbitmqctl add_user a «bcde»"),
    _option("vault login", "(?![a-z-]+=)", f"vault login «{_KEY}»"),
    Rule(
        "password",
        ["curl"],
        rf"curl(?:\.exe)?{_WORDS}(?:-[a-zA-Z]{{0,4}}u|--user|--proxy-user)(?:=|{GAP})?"
        r"(?:\\?\"[^\s:\"]*+:([^\"\n]+?)\\?\"|'[^\s:']*+:([^'\n]++)|[^\s:]*+:([^\s\"'`]++))",
        ["curl -s -u dev:«hunter2» https://example.com", f'curl -u ":«{_KEY}»"'],
        is_literal,
    ),
    Rule(
        "password",
        ["echo ", "printf "],
        rf"(?:echo(?: -n)?|printf(?: ['\"]?%s['\"]?)?) (?:{_STRING}|([^\s|]\S{{0,400}}?)) ?\| ?"
        r"[^\n|]{0,200}?(?:--password-stdin|--with-token|--passphrase-fd|sudo -S|chpasswd"
        r"|passwd --stdin|secrets? (?:create|set|put)|devops login)",
        ["echo «hunter2» | docker login -u me --password-stdin"],
        is_literal,
    ),
    Rule(
        "secret",
        ["secret set", "secrets create", "-secret-value", "put-parameter"],
        rf"[\w-]++(?: set| create)?{_WORDS}"
        rf"(?:--value|--body|-b|--secret-string)(?:=|{GAP}){_ARGUMENT}",
        ["az keyvault secret set --name Db --value «hunter2»", 'gh secret set A -b "«hunter2»"'],
        is_literal,
    ),
    Rule(
        "secret",
        ["create secret generic"],
        rf"create secret generic((?:{GAP}(?>{_WORD}(?=\s|$))){{1,30}}+)",
        ["kubectl create secret generic db --from-literal=url=«a1b2c3d4» --from-literal=user=dev"],
        is_token,
        each=rf"--from-literal[= ][\w.-]++={_ARGUMENT}",
    ),
    Rule(
        "password",
        ["ConvertTo-SecureString"],
        rf"(?i)ConvertTo-SecureString(?:{GAP}-(?:String|AsPlainText|Force))*+{GAP}"
        rf"(?:{_STRING}|([^\s(-]\S*+)(?= -AsPlain))",
        ['ConvertTo-SecureString -String "«hunter2»" -AsPlainText -Force'],
        is_literal,
    ),
    Rule(
        "password",
        ["ConvertTo-SecureString"],
        r"(?i)ConvertTo-SecureString",
        ["'«hunter2»' | ConvertTo-SecureString -AsPlainText"],
        is_literal,
        before=rf"{_STRING} ?\| ?",
    ),
    # Statements and files
    Rule(
        "password",
        ["identified ", "password '", "password n'", "password('", 'password "', "password for"],
        r"(?:(?i:identified(?: with \w+)? by(?: password)? )|(?:PASSWORD|(?i:(?<=with )password"
        r"|(?<=login )password|(?<=encrypted )password))(?: FOR \S{1,80}+ =)?[ (]N?)" + _STRING,
        ["CREATE USER a IDENTIFIED BY '«hunter2»';", "alter role a with password '«hunter2»';"],
        is_literal,
    ),
    Rule(
        "password",
        ["IDENTIFIED BY "],
        r"IDENTIFIED BY (?!PASSWORD|RANDOM)([^\s;'\"]++)",
        ["CREATE USER a IDENTIFIED BY «hunter2»;"],
        is_literal,
    ),
    Rule(
        "password",  # .netrc
        ["machine ", "default login"],
        rf"(?:machine [\w.:-]++|default)(?:{NEXT_LINE}| +)(?:login \S+?(?:{NEXT_LINE}| +))?"
        r"password +(\S++)",
        ["machine example.com\n  login me\n  password «hunter»"],
        is_literal,
    ),
    Rule(
        "password",  # .pgpass
        [":5432:"],
        r":5432:(?!\d)[\w*-]++:[\w*@.-]++:(\S++)",
        ["db:5432:app:dev:«hunter2»"],
        is_literal,
    ),
    Rule(
        "secret",  # Every value in a Kubernetes Secret, whatever its name.
        ["kind: Secret"],
        rf"kind: Secret\b(?:{NEWLINE}(?!{GUTTER}(?:--| *kind:)){REST_OF_LINE}){{0,30}}?"
        rf"{NEWLINE}{GUTTER}(?P<indent> *)(?:stringData|data):({_INDENTED_LINES})",
        ["kind: Secret\nmetadata:\n  name: db\ndata:\n  url: «aHVudGVy»\ntype: Opaque"],
        is_literal,
        each=_YAML_VALUE,
    ),
    Rule(
        "secret",  # The same as kubectl prints it, with the kind last.
        ["data:\n", "data:\r", "data:\\n"],
        rf"data:((?:{NEWLINE}{GUTTER} +(?!kind:)[\w.-]++: [\w+/=]++){{1,60}}+)"
        rf"{NEXT_LINE}kind: Secret\b",
        ["data:\n  url: «aHVudGVy»\n  other: «Y29ycmVjdA==»\nkind: Secret"],
        is_literal,
        each=_YAML_VALUE,
    ),
    Rule(
        "secret",  # What az prints for a key or a password.
        ['"keyName', '"permissions'],
        rf"\"(?:keyName|permissions)\\?\": ?{QUOTE}\w++{QUOTE},(?:\s|{NEWLINE}|[+-]){{0,60}}+"
        rf"{QUOTE}value{QUOTE}: ?{_STRING}",
        [f'"permissions": "FULL",\n "value": "«{_KEY}»"'],
        is_generated,
    ),
    # Calls
    Rule(
        "secret",
        ["KeyCredential(", "ApiKey(", "SasCredential(", "GetBytes(", "Fernet("],
        rf"(?:(?i:(?<!Shared)KeyCredential|ApiKey|SasCredential|Fernet)\(\s{{0,40}}+b?"
        rf"|(?:(?<=SecurityKey\(Encoding\.UTF8\.)|(?<=SecurityKey\(Encoding\.ASCII\.))"
        rf"GetBytes\(){_STRING}",
        [f'new AzureKeyCredential("«{_KEY}»")'],
        is_literal,
    ),
    Rule(
        "password",  # A user's name, then the password.
        ["Credential(", "Credentials(", "Auth(", "auth=(", ".login(", "Authentication("],
        rf"(?i:credentials?|auth=?|\.login|authentication)\((?:{_FIRST_ARGUMENT}){{1,2}}{_STRING}",
        ['new ClientSecretCredential(tenant, app, "«hunter2»")', "smtp.login(user, '«hunter2»')"],
        is_unlike_a_word,
    ),
    Rule(
        "password",  # The same where the second argument can be nothing else.
        ["NetworkCredential(", "BasicAuth(", "auth=(", "X509Certificate2("],
        rf"\w++=?\({_FIRST_ARGUMENT}{_STRING}",
        ['new NetworkCredential("dev", "«hunter»")', "get(url, auth=('dev', '«hunter»'))"],
        is_literal,
    ),
    Rule(
        "secret",
        ["Client("],
        rf"Client\((?:{_FIRST_ARGUMENT})?{_STRING}",
        [f'new CosmosClient(endpoint, "«{_KEY}»")'],
        is_generated,
    ),
    Rule(
        "password",
        ["getConnection(", "mysqli_connect(", "new mysqli(", "new PDO(", "jwt.sign("],
        rf"(?:jwt\.sign\((?:\{{[^}}\n]{{0,200}}+\}}|\w++), ?"
        rf"|(?!jwt)[\w ]++\((?:{_FIRST_ARGUMENT}){{2}})"
        rf"{_STRING}",
        ['DriverManager.getConnection(url, "dev", "«hunter2»")', "jwt.sign(user, '«hunter2»')"],
        is_literal,
    ),
)
