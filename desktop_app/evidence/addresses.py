"""Which hosts and addresses a download may reach."""

import asyncio
import ipaddress
import socket

from desktop_app.model.checks import Reason, Unreadable
from desktop_app.model.sites import site_name

_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_INTERNAL_ENDINGS = {
    *("alt", "arpa", "corp", "home", "internal", "intra", "intranet", "invalid", "lan", "local"),
    *("localdomain", "localhost", "onion", "private", "test"),
}


def is_public(address: str) -> bool:
    """Tell whether an address is on the internet.

    `is_global` alone passes multicast, site-local addresses and IPv4 wrapped in IPv6.
    """
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if wrapped is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = wrapped
    return ip.is_global and not ip.is_multicast


def belongs_to(host: str, site: str) -> bool:
    return f".{host}".endswith(f".{site_name(site)}")


def is_public_name(host: str) -> bool:
    """Tell whether it could be a name on the internet.

    One that ends in a number is an address in disguise.
    """
    name, _, ending = host.lower().rstrip(".").rpartition(".")
    return bool(name) and ending[:1].isalpha() and ":" not in host and ending not in _INTERNAL_ENDINGS


async def vet_for_proxy(host: str) -> None:
    """Refuse a private host before a proxy is asked for it.

    On many company networks only the proxy can look up outside names. Those are judged as spelled.
    """
    try:
        await resolve(host, trusted=False)
    except Unreadable as error:
        if error.reason is not Reason.OFFLINE or not is_public_name(host):
            raise Unreadable(Reason.PRIVATE_ADDRESS) from error


async def resolve(host: str, *, trusted: bool) -> list[str]:
    """Return the host's addresses. Unless it is trusted, every one of them must be public."""
    try:
        records = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise Unreadable(Reason.OFFLINE) from error
    addresses = list(dict.fromkeys(str(record[4][0]) for record in records))
    if not trusted and not all(map(is_public, addresses)):
        raise Unreadable(Reason.PRIVATE_ADDRESS)
    return addresses
