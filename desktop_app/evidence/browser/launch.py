"""Starts the browser in a process and a throwaway profile of its own, with no way out but the guard."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from playwright.async_api import Browser, Error, async_playwright

from desktop_app.evidence.browser.guard import Guard
from desktop_app.evidence.download import DownloadPolicy
from desktop_app.model.errors import QuotetrailError

THROUGH_PROXY_TOO = "<-loopback>"
"""Chromium goes round any proxy for loopback and link-local addresses, unless this is its bypass list."""

_SWITCHES = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # These two protocols use UDP, which goes round a proxy. The switch for WebRTC has had two names.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # Playwright turns off updates, sync and the like. These are the rest of the browser's own calls.
    "--disable-domain-reliability",
    "--no-pings",
    "--allow-browser-signin=false",
    # These services have no switch to turn them off, so they get an address that is not on any network.
    "--autofill-server-url=data:,",
    "--component-updater=url-source=data:",
    '--gaia-config-contents={"urls": {"list_accounts_url": {"url": "data:,"}}}',
    "--autoplay-policy=user-gesture-required",
    "--deny-permission-prompts",
    "--js-flags=--max-old-space-size=1024",
)


@asynccontextmanager
async def launched(program: str, *, visible: bool) -> AsyncIterator[Browser]:
    """Run the browser. It is driven over pipes, so it ends by itself if this process is killed."""
    async with AsyncExitStack() as stack:
        dead_end = Guard(DownloadPolicy(), 0)  # For calls that belong to no page. It is told of none.
        proxy = await dead_end.start()
        stack.push_async_callback(dead_end.close)
        playwright = await stack.enter_async_context(async_playwright())
        try:
            browser = await playwright.chromium.launch(
                executable_path=program,
                headless=not visible,
                args=_SWITCHES,
                proxy={"server": proxy, "bypass": THROUGH_PROXY_TOO},
                chromium_sandbox=can_use_sandbox(),
                env=_environment(),
                timeout=60_000,
            )
        except Error as error:
            raise QuotetrailError(
                f"The browser {program} could not be started. Check that it opens by itself, and update it."
            ) from error
        try:
            yield browser
        finally:
            with suppress(Error):
                await browser.close()


def can_use_sandbox() -> bool:
    """Say whether the sandbox can be on. Chromium refuses to start with it as root."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0


def _environment() -> dict[str, str | float | bool]:
    """Return our environment without the key, and without the library path that PyInstaller sets."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
    if "_PYI_APPLICATION_HOME_DIR" in environment:
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    return {**environment}
