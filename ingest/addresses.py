"""Web addresses: the secrets in them, and which of them a feed may send us to."""

import ipaddress
import os
import re
from urllib.parse import quote, quote_plus, unquote

from ingest.limits import UnreadableError
from topics.config import Source

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_NAME = r"[\w.-]{0,40}(?:key|token|secret|pass|password|pwd|auth|authorization|sig|signature|credential|cookie)"
_WRITTEN_SECRET = re.compile(rf"(?<=://)(?P<login>[^/?#]+)(?=@)|(?P<name>[?&;]{_SECRET_NAME}=)(?P<value>[^&#]+)", re.I)
_WORD = re.compile("[a-z]{1,12}")
_SHORTEST_SECRET = 4
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_web(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def expanded(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        if not (value := os.environ.get(found[1], "").strip()):
            raise UnreadableError(f"the environment variable {found[1]} is not set")
        return value

    return _VARIABLE.sub(value, text)


def shown(location: str) -> str:
    """A location fit to store: `${KEY}` stays as written, and a password or key that was written out is masked."""

    def masked(found: re.Match[str]) -> str:
        return found[0] if _VARIABLE.fullmatch(found["value"] or "") else f"{found['name'] or ''}***"

    return _WRITTEN_SECRET.sub(masked, location) if "://" in location or "${" in location else location


class Secrets:
    """What one source takes from the environment, or has written out where a secret usually stands."""

    def __init__(self, source: Source) -> None:
        texts = [source.location, *source.headers.values()]
        variables = {name: os.environ.get(name, "").strip() for text in texts for name in _VARIABLE.findall(text)}
        # A plain word such as SECTION=world is no secret, and would stand in many links.
        values = [
            value
            for name, value in variables.items()
            if re.match(_SECRET_NAME, name, re.I) or not _WORD.fullmatch(value)
        ]
        location = _VARIABLE.sub(lambda found: os.environ.get(found[1], ""), source.location)
        for found in _WRITTEN_SECRET.finditer(location):
            values.append(unquote(found["value"] or found["login"].rpartition(":")[2]))
        values += [
            value.rpartition(" ")[2] for key, value in source.headers.items() if re.match(_SECRET_NAME, key, re.I)
        ]
        # A server may echo a secret in any of these spellings. The shortest values would match by chance.
        spellings = {
            spelling
            for value in values
            if len(value) >= _SHORTEST_SECRET and not _VARIABLE.fullmatch(value)
            for spelling in (value, quote(value), quote(value, safe=""), quote_plus(value))
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def hidden(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, "***")
        return text


def is_public(address: str) -> bool:
    """An IPv6 address that only wraps an IPv4 one is judged by that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[12:]) if ip in _NAT64 else None)
        if wrapped:
            return is_public(str(wrapped))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)
