"""What every HTTP client shares: the system's certificates, the proxy rule and our name."""

import ipaddress
import os
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from desktop_app import __version__
from desktop_app.model.errors import QuotetrailError
from desktop_app.system.late_tls import give_asyncio_tls

if TYPE_CHECKING:
    import ssl

USER_AGENT = f"Quotetrail/{__version__}"


def tls_context() -> "ssl.SSLContext":
    """Trust the system's store, and the authorities in `SSL_CERT_FILE` where a company sets it."""
    import ssl

    import truststore

    give_asyncio_tls()
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if os.path.isfile(authorities := os.environ.get("SSL_CERT_FILE", "")):  # noqa: PTH113
        try:
            context.load_verify_locations(authorities)
        except OSError as error:
            raise QuotetrailError(f"SSL_CERT_FILE names {authorities}, which is not a PEM file.") from error
    return context


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def proxy_for(url: str, configured: str = "") -> str | None:
    """Choose the proxy from Settings, else the environment's. Plain HTTP to loopback never takes one."""
    import urllib.request

    address = urlsplit(url)
    host = address.hostname or ""
    if address.scheme == "http" and is_loopback(host):
        return None
    proxy = configured
    if not proxy and not urllib.request.proxy_bypass(host):
        known = urllib.request.getproxies()
        proxy = known.get(address.scheme) or known.get("all", "")
    if not proxy:
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
