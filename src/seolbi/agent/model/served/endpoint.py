"""Where a server is, and the secrets that it is sent."""

import os
import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv6Address, ip_address
from urllib.parse import SplitResult, unquote, urlsplit

from seolbi.agent.model.chat import ModelError

_OLLAMA_PORT = 11434
_BIND_ADDRESSES = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}  # Windows cannot connect to these


@dataclass(frozen=True)
class Endpoint:
    url: SplitResult  # without its login, since HTTP libraries log addresses
    key_variable: str
    key: str = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    @property
    def root(self) -> str:
        return self.url.geturl().rstrip("/").removesuffix("/v1")

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            return ip_address(self.url.hostname or "").is_loopback
        return self.url.hostname == "localhost"

    def redacted(self, text: str, shortest: int = 1) -> str:
        secrets = [self.key]
        if self.login:
            user, password = self.login
            secrets += [password or user, b64encode(f"{user}:{password}".encode()).decode()]
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= shortest:
                # A placeholder such as "x" must not eat into words.
                pattern = re.escape(secret) if len(secret) > 5 else rf"(?<!\w){re.escape(secret)}(?!\w)"
                text = re.sub(pattern, "***", text)
        return text


def hosted_endpoint(base_url: str | None, prefix: str, default: str) -> Endpoint:
    given = base_url or os.environ.get(f"{prefix}_BASE_URL")
    endpoint = _endpoint(_parsed(given or default), f"{prefix}_API_KEY")
    if not given and not endpoint.key:
        raise ModelError("missing_key", endpoint.key_variable)
    return endpoint


def ollama_endpoint(base_url: str | None) -> Endpoint:
    """As Ollama reads OLLAMA_HOST: every part may be left out, and a scheme brings its own default port."""
    given = (base_url or os.environ.get("OLLAMA_HOST", "")).strip().strip("\"'").strip()
    scheme, _, rest = ("https://ollama.com" if given == "ollama.com" else given).rpartition("://")
    authority, slash, path = rest.partition("/")
    login, at, host = authority.rpartition("@")
    with suppress(ValueError):
        host = f"[{IPv6Address(host)}]"
    if not host.partition(":")[0]:
        host = f"127.0.0.1{host}"
    url = _parsed(f"{scheme or 'http'}://{login}{at}{host}{slash}{path}")
    name = url.hostname or ""
    host = _BIND_ADDRESSES.get(name, f"[{name}]" if ":" in name else name)
    if port := url.port or (None if scheme else _OLLAMA_PORT):
        host = f"{host}:{port}"
    return _endpoint(url._replace(netloc=f"{login}{at}{host}"), "OLLAMA_API_KEY")


def _endpoint(url: SplitResult, key_variable: str) -> Endpoint:
    key = os.environ.get(key_variable, "").strip()
    if not (key.isascii() and key.isprintable()):  # no header can carry it
        raise ModelError("missing_key", key_variable)
    login = (unquote(url.username or ""), unquote(url.password or "")) if "@" in url.netloc else None
    return Endpoint(url._replace(netloc=url.netloc.rpartition("@")[2]), key_variable, key, login)


def _parsed(text: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(text.strip())
        # A query, or an @ past the host, may be a secret that would be logged with the address.
        plain = not (url.query or url.fragment or "@" in url.path or " " in url.netloc) and url.geturl().isprintable()
        if plain and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            url.hostname.encode("idna")
            return url
    raise ModelError("bad_url", "expected http(s)://HOST[:PORT][/PATH]")
