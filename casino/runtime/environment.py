"""Reading settings from the environment. One that is wrong is named, and never quoted."""

import re
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

ENCODED = "with any / ? # or @ in a password percent-encoded"
SERVER = r"(?:\[[0-9A-Fa-f:.]+\]|[\w.%-]+)(?::[0-9]{1,5})?"  # a host, and perhaps its port

_is_check = re.compile("required|optional|none|CERT_(REQUIRED|OPTIONAL|NONE)").fullmatch


class Environment(environ.Env):  # type: ignore[misc]
    """A blank variable counts as unset, since that is how compose files pass on a missing one."""

    def text(self, name: str, default: str = "") -> str:
        return str(self.ENVIRON.get(name, "")).strip() or default

    def number(self, name: str, default: int) -> int:
        given = self.text(name, str(default))
        if not (given.isdecimal() and 0 < len(given) < 10 and int(given) > 0):
            raise _wrong(name, "a whole number above zero")
        return int(given)

    def choice(self, name: str, choices: list[str]) -> str:
        """The first is the default."""
        given = self.text(name, choices[0]).upper()
        if given not in choices:
            raise _wrong(name, f"one of {', '.join(choices)}")
        return given

    def time_zone(self, name: str) -> str:
        try:
            return ZoneInfo(self.text(name, "UTC")).key
        except (LookupError, OSError, ValueError):
            raise _wrong(name, "the name of a time zone, such as Asia/Macau") from None

    def site(self, name: str) -> SplitResult:
        right = "like https://casino.example.com, with nothing after the host and port"
        url = _split(name, self.text(name), ("https", "http"), right)
        if url.geturl() and (not url.hostname or url.path.strip("/") or url.query or url.username):
            raise _wrong(name, right)
        return url

    def origins(self, name: str) -> list[str]:
        """As a browser writes them: in lower case, and without the scheme's usual port."""
        origins = []
        for given in self.text(name).lower().replace(",", " ").split():
            found = re.fullmatch(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?", given)
            if not found:
                raise _wrong(name, "like https://board.example.com,http://127.0.0.1:3000")
            scheme, host, port = found.groups("")
            usual = ":443" if scheme == "https" else ":80"
            origins.append(f"{scheme}://{host}{'' if port == usual else port}")
        return origins

    def broker(self, name: str) -> str:
        right = f"like redis://HOST:6379/0, {ENCODED}"
        url = _split(name, self.text(name), ("redis", "rediss"), right)
        if not (url.path.strip("/") or "0").isdecimal():
            raise _wrong(name, "like redis://HOST:6379/0, ending in the number of a database")
        if not all(map(_is_check, parse_qs(url.query).get("ssl_cert_reqs", []))):
            raise _wrong(name, "without ssl_cert_reqs, or have `required` or `none` for it")
        return self.text(name)

    def queues(self, name: str) -> dict[str, str]:
        """By job."""
        queues: dict[str, str] = {}
        for pair in self.text(name).replace(",", " ").split():
            found = re.fullmatch(r"(\w+)=([\w-]+)", pair, re.ASCII)
            if not found or found[1] in queues:
                raise _wrong(name, "like JOB=QUEUE,JOB=QUEUE, with no job given twice")
            queues[found[1]] = found[2]
        return queues

    def postgresql(self, name: str) -> dict[str, Any] | None:
        example = "postgresql://USER:PASSWORD@HOST/DATABASE"
        given, servers = _without_servers(self.text(name))
        url = _split(name, given, ("postgresql", "postgres"), f"like {example}, {ENCODED}")
        if not url.geturl():
            return None
        if not url.path.strip("/"):
            raise _wrong(name, f"like {example}, ending in the name of a database")
        return dict(self.db_url_config(given)) | servers


def _without_servers(url: str) -> tuple[str, dict[str, str]]:
    """Takes libpq's list of hosts and ports, which Python cannot parse, out of a URL."""
    found = re.fullmatch(rf"(\w+://(?:[^/?#]*@)?)({SERVER}(?:,{SERVER})+)(/.*)", url)
    if not found:
        return url, {}
    servers = [re.split(r":(?=[0-9]+$)", server) for server in found[2].split(",")]
    hosts = [unquote(host.strip("[]")) for host, *_ in servers]
    ports = ["".join(port) for _, *port in servers]
    if not all(0 < int(port) < 65_536 for port in ports if port):
        return url, {}
    if not any(ports[:-1]):  # release 1 took a port at the end for every host's
        ports = ports[-1:]
    return f"{found[1]}host{found[3]}", {"HOST": ",".join(hosts), "PORT": ",".join(ports)}


def _split(name: str, given: str, schemes: tuple[str, ...], right: str) -> SplitResult:
    """All its parts are blank if the setting is."""
    try:
        url = urlsplit(given)
        if not url.geturl() or (url.scheme in schemes and url.port != 0):
            return url
    except ValueError:
        pass
    raise _wrong(name, right)


def _wrong(name: str, right: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} must be {right}.")
