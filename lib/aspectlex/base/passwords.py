"""Keep credentials out of all that is printed or stored. Of a URL or a database's options, only the known is shown."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

PASSWORD_VARIABLE = "ASPECTLEX_JDBC_PASSWORD"
JDBC_PREFIX = "jdbc:"
HIDDEN = "***"

_SAFE_OPTIONS = frozenset(
    """user username database databasename schema currentschema warehouse role servername port portnumber instancename
    ssl sslmode usessl encrypt characterencoding servertimezone applicationname driver dbtable fetchsize querytimeout
    partitioncolumn lowerbound upperbound numpartitions""".split()
)
_PLAIN_VALUE = re.compile(r"[\w.-]*|\d{4}-[\d :-]+")
_URL = re.compile(r"(?:jdbc:|[a-z][a-z0-9+.-]{1,20}://)", re.IGNORECASE)
_BRACED = r"\{(?:[^}]|\}\})*+\}"
"""SQL Server's quoting, within which `;` is part of the value and `}}` is a brace."""
_IN_MESSAGE = re.compile(rf"(?:\b{_URL.pattern}|\binput\.jdbc\.(?=[\w.]+=))(?:{_BRACED}|\S)*(?<![:,.'])", re.IGNORECASE)
_OPTION = re.compile(rf"(?P<before>[?&;]?)(?:(?P<name>[\w.-]+)=)?(?P<value>{_BRACED}(?=[&;]|$)|[^&;]*)")
_FIRST_JDBC_OPTION = re.compile(r"[?;]|\b[\w.-]+=")
_FIRST_URI_OPTION = re.compile(r"[?;](?=[\w.-]+=)|\?(?=[\w%-]+$)")
_UP_TO_HOST = r"(?P<secret>[^@]*(?:@(?:(?![?;&][\w.-]+=)[^@])*)*)@"
_USER_AND_PASSWORD = re.compile(rf"(?P<user>[^/:@;?\[]*:)(?!\d+(?:[;?,]|$|/(?![^=]*@))){_UP_TO_HOST}")
_ORACLE_LOGIN = re.compile(rf"(?P<user>jdbc:oracle:\w+:[^/@]*/){_UP_TO_HOST}", re.IGNORECASE)
_LONE_TOKEN = re.compile(r"(?P<user>)(?P<secret>[^/:;?]+)@")
_NAMES_A_CONTAINER = ("abfs", "wasb")
_SHORTEST_SECRET = 4

_secrets_in_use: set[str] = set()


class Option(NamedTuple):
    before: str
    """Its separator."""
    name: str
    """Empty for text that has no `=`."""
    written: str

    @property
    def value(self) -> str:
        if re.fullmatch(_BRACED, self.written):
            return self.written[1:-1].replace("}}", "}")
        return self.written if self.before == ";" else unquote(self.written)

    def __str__(self) -> str:
        return f"{self.before}{self.name}={self.written}" if self.name else self.before + self.written


def _is_safe(name: str, value: Any) -> bool:
    return name.lower() in _SAFE_OPTIONS and bool(_PLAIN_VALUE.fullmatch(str(value)))


def _login(url: str) -> re.Match[str] | None:
    """The password runs to the last `@` before the options, since it may hold any character."""
    if found := _ORACLE_LOGIN.match(url):
        return found
    if "://" not in url or url.lower().startswith(_NAMES_A_CONTAINER):
        return None
    start = url.index("://") + 3
    return _USER_AND_PASSWORD.match(url, start) or _LONE_TOKEN.match(url, start)


def split_url(url: str) -> tuple[str, list[Option]]:
    """The address and the options, which together spell the URL."""
    first_option = _FIRST_JDBC_OPTION if url.lower().startswith(JDBC_PREFIX) else _FIRST_URI_OPTION
    login = _login(url)
    if not (first := first_option.search(url, login.end() if login else 0)):
        return url, []
    found = (option for option in _OPTION.finditer(url, first.start()) if option[0])
    return url[: first.start()], [Option(one["before"], one["name"] or "", one["value"]) for one in found]


def _redacted_url(url: str) -> str:
    address, options = split_url(url)
    if login := _login(address):
        address = address[: login.start("secret")] + HIDDEN + address[login.end("secret") :]
    shown = (o if _is_safe(o.name, o.written) or not o.written else o._replace(written=HIDDEN) for o in options)
    return address + "".join(map(str, shown))


def _redacted_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value if _is_safe(name, value) else HIDDEN for name, value in options.items()}


def redacted(value: Any) -> Any:
    """A location, or a tree of dicts and lists such as the settings. Redact a tree before it is serialised."""
    if isinstance(value, dict):
        return {
            name: _redacted_options(item) if name == "jdbc" and isinstance(item, dict) else redacted(item)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return list(map(redacted, value))
    return _redacted_url(value) if isinstance(value, str) and _URL.match(value) else value


def _secrets_of(url: str, options: Mapping[str, Any]) -> Iterator[str]:
    if login := _login(url):
        yield from (login["secret"], unquote(login["secret"]))
    for option in split_url(url)[1]:
        if not _is_safe(option.name, option.written):
            yield from (option.written, option.value)
    yield from (str(value) for name, value in options.items() if not _is_safe(name, value))


def keep_out_of_messages(url: str, options: Mapping[str, Any]) -> None:
    """A database driver may quote a password in its message, with nothing around it to tell what it is."""
    secrets = {secret for secret in _secrets_of(url, options) if len(secret) >= _SHORTEST_SECRET}
    _secrets_in_use.update(secrets - {"true", "false"})


def _redacted_match(found: re.Match[str]) -> str:
    if _URL.match(found[0]):
        return _redacted_url(found[0])
    name, _, value = found[0].partition("=")
    return found[0] if _is_safe(name.rpartition(".")[2], value) or value == "NAME" else f"{name}={HIDDEN}"


def without_passwords(message: str) -> str:
    secrets = _secrets_in_use | {os.environ.get(PASSWORD_VARIABLE, "")}
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        message = message.replace(secret, HIDDEN)
    return _IN_MESSAGE.sub(_redacted_match, message)
