"""Secrets that are known by their place in a command line."""

from __future__ import annotations

from .rule import GAP, STRING, WORD_START, SecretRule
from .values import is_literal, is_token, is_unlike_a_word

_ARGUMENT = rf"(?:{STRING}|((?!-[a-z-]+(?!\S))[^\s\"'`|<>]\S{{0,400}}?)[\"'`]?(?=\s|\\n\s|$))"
_WORD = r"(?:\"[^\"\n]{0,200}+\"|'[^'\n]{0,200}+'|[^\s|;&]{1,200}?)"
_WORDS = rf"(?:{GAP}(?>{_WORD}(?=\s))){{0,16}}?{GAP}"
"""Any other arguments of the same command."""
_KEY = "0a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d"


def _option(commands: str, option: str, *examples: str) -> SecretRule:
    """The rule for an option that takes a password only in these commands."""
    triggers = commands.split(", ")
    command = f"(?i:{'|'.join(triggers)})"
    pattern = rf"{WORD_START}{command}[\w.-]{{0,12}}+{_WORDS}(?:{option}){_ARGUMENT}"
    return SecretRule("password", triggers, pattern, examples, is_literal)


RULES = (
    _option("mysql, mariadb, 7z", "-p(?! )", "mysqldump -u root -p«hunter2» app"),
    _option(
        "az login, acr login, docker login, podman login, registry login, oc login, cf login, "
        "oras login, az sql, az postgres, az mysql, az vm, sshpass, mongo, mosquitto_, nuget add, "
        "nuget update, dev-certs, useradd",
        rf"-p(?:{GAP}|=)(?!\d+:\d)",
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
    SecretRule(
        "password",
        ["curl"],
        rf"curl(?:\.exe)?{_WORDS}(?:-[a-zA-Z]{{0,4}}u|--user|--proxy-user)(?:=|{GAP})?"
        r"(?:\\?\"[^\s:\"]*+:([^\"\n]+?)\\?\"|'[^\s:']*+:([^'\n]++)|[^\s:]*+:([^\s\"'`]++))",
        ["curl -s -u dev:«hunter2» https://example.com", f'curl -u ":«{_KEY}»"'],
        is_literal,
    ),
    SecretRule(
        "password",
        ["echo ", "printf "],
        rf"(?:echo(?: -n)?|printf(?: ['\"]?%s['\"]?)?) (?:{STRING}|([^\s|]\S{{0,400}}?)) ?\| ?"
        r"[^\n|]{0,200}?(?:--password-stdin|--with-token|--passphrase-fd|sudo -S|chpasswd"
        r"|passwd --stdin|secrets? (?:create|set|put)|devops login)",
        ["echo «hunter2» | docker login -u me --password-stdin"],
        is_literal,
    ),
    SecretRule(
        "secret",
        ["secret set", "secrets create", "-secret-value", "put-parameter"],
        rf"[\w-]++(?: set| create)?{_WORDS}"
        rf"(?:--value|--body|-b|--secret-string)(?:=|{GAP}){_ARGUMENT}",
        ["az keyvault secret set --name Db --value «hunter2»", 'gh secret set A -b "«hunter2»"'],
        is_literal,
    ),
    SecretRule(
        "secret",
        ["create secret generic"],
        rf"create secret generic((?:{GAP}(?>{_WORD}(?=\s|$))){{1,30}}+)",
        ["kubectl create secret generic db --from-literal=url=«a1b2c3d4» --from-literal=user=dev"],
        is_token,
        each=rf"--from-literal[= ][\w.-]++={_ARGUMENT}",
    ),
    SecretRule(
        "password",
        ["ConvertTo-SecureString"],
        rf"(?i)ConvertTo-SecureString(?:{GAP}-(?:String|AsPlainText|Force))*+{GAP}"
        rf"(?:{STRING}|([^\s(-]\S*+)(?= -AsPlain))",
        ['ConvertTo-SecureString -String "«hunter2»" -AsPlainText -Force'],
        is_literal,
    ),
    SecretRule(
        "password",
        ["ConvertTo-SecureString"],
        r"(?i)ConvertTo-SecureString",
        ["'«hunter2»' | ConvertTo-SecureString -AsPlainText"],
        is_literal,
        before=rf"{STRING} ?\| ?",
    ),
    SecretRule(
        "secret",
        ["::add-mask::"],
        r"::add-mask::([^\s\"']++)",
        [f'echo "::add-mask::«{_KEY}»"'],
        is_token,
    ),
    SecretRule(
        "password",  # How the values of a Kubernetes Secret are made.
        ["echo -n "],
        rf"echo -n (?:{STRING}|([^\s|]\S{{0,400}}?)) ?\| ?base64(?! -[dD-])",
        ["echo -n '«hunter2»' | base64"],
        is_unlike_a_word,
    ),
)
