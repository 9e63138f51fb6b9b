"""What the user has chosen, kept as JSON in the data folder. The key is never here."""

import json
import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.ids import new_id
from desktop_app.model.options import Options, Profile
from desktop_app.system.bundled import resource
from desktop_app.system.files import read_file, write_atomically
from desktop_app.system.network import is_loopback

DEFAULT_ENDPOINT = "https://api.anthropic.com"
_MOST_BYTES = 5_000_000


class Capture(StrEnum):
    ASK = "ask"
    ALWAYS = "always"
    NEVER = "never"


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    defaults: Options = Options()
    """What a new conversation starts with."""
    own_profiles: tuple[Profile, ...] = ()
    monthly_limit: Annotated[float, Meta(gt=0)] | None = None
    """US dollars. Past it, Quotetrail asks before each question."""

    capture: Capture = Capture.ASK
    opinions: bool = True
    """Whether an answer whose pages are downloaded gets second opinions by itself."""
    browser: Capture = Capture.ASK
    """Whether a browser may load cited pages, which runs their scripts and contacts their third parties."""
    picture_megabytes: Annotated[int, Meta(ge=0)] = 1000
    """The room for pictures of pages. When it is full, no more are taken."""
    archive: bool = False
    """Whether the Wayback Machine is asked, without a click, for a page that is gone or lacks its quote."""
    contact: str = ""
    """An address for the User-Agent, which some filing sites ask for."""
    never_contact: tuple[str, ...] = ()
    trusted_hosts: tuple[str, ...] = ()
    """Hosts on a private network whose pages may be downloaded."""

    word_template: str = ""
    """The path of a .docx or .dotx whose styles, header and footer Word exports take."""

    endpoint: str = ""
    workspace_id: str = ""
    proxy: str = ""
    deployments: dict[str, str] = {}
    """The model that each deployment serves, on a platform where questions name a deployment instead."""

    def endpoint_in_use(self) -> str:
        return tidy_endpoint(os.environ.get("ANTHROPIC_BASE_URL") or self.endpoint) or DEFAULT_ENDPOINT

    def profiles(self) -> dict[str, Profile]:
        """Return the profiles by name. One of the user's own replaces a bundled one of that name."""
        bundled = msgspec.json.decode(resource("profiles.json").read_bytes(), type=list[Profile])
        return {profile.name: profile for profile in (*bundled, *self.own_profiles)}


def tidy_endpoint(typed: str) -> str:
    """Return the address that `/v1/messages` is added to. The key travels there, so it must be safe."""
    if not (text := typed.strip()):
        return ""
    try:
        address = urlsplit(text if "://" in text else f"https://{text}")
        host, _ = address.hostname or "", address.port
    except ValueError:
        host = ""
    if not host or not text.isprintable() or " " in text or "@" in address.netloc or address.query:
        raise InvalidInput("The endpoint must be a plain address, such as https://gateway.example.com.")
    if address.scheme != "https" and not (address.scheme == "http" and is_loopback(host)):
        raise InvalidInput("The endpoint must start with https://, or your key would travel unencrypted.")
    path = address.path.rstrip("/").removesuffix("/messages").removesuffix("/v1")
    return f"{address.scheme}://{address.netloc.lower()}{path}"


def read_deployments(typed: str) -> dict[str, str]:
    """Read a list such as `analysts = claude-sonnet-5-6, partners = claude-opus-5-6`."""
    pairs = [[part.strip() for part in entry.split("=")] for entry in typed.split(",") if entry.strip()]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise InvalidInput("Give each deployment with its model, such as analysts = claude-sonnet-5-6.")
    return {pair[0]: pair[1] for pair in pairs}


def tidy_proxy(typed: str) -> str:
    if not (text := typed.strip()):
        return ""
    proxy = text if "://" in text else f"http://{text}"
    try:
        address = urlsplit(proxy)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0 and " " not in text:
            return proxy
    except ValueError:
        pass
    raise InvalidInput("The proxy must be an http:// or https:// address, such as http://proxy.example:8080.")


def _decoded(content: bytes) -> Settings:
    """Read the settings. A mistyped name is an error at any depth: it might have held blocked sites."""
    written = json.loads(content)
    settings = msgspec.convert(written, Settings)
    nested = [(each, Profile.__struct_fields__) for each in written.get("own_profiles", ())]
    for part, known in (*nested, (written.get("defaults", {}), Options.__struct_fields__)):
        if unknown := part.keys() - known:
            raise ValueError(f"Object contains unknown field `{min(unknown)}`")
    return settings


class SettingsFile:
    """Reads `settings.json` once, and writes it whole."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / "settings.json"
        self.current = Settings()
        self.damage: str | None = None
        """Why the file could not be read, in which case `current` holds the defaults."""
        try:
            if os.path.exists(self._path):  # noqa: PTH110  # Unlike `Path.exists`, it never raises.
                self.current = _decoded(read_file(self._path, limit=_MOST_BYTES))
        except (ValueError, RecursionError, QuotetrailError) as error:
            self.damage = (
                f"The settings in {self._path} could not be read ({error}). The file is untouched, and "
                "nothing is sent or downloaded until you repair it, remove it, or save Settings anew."
            )

    def for_network(self) -> Settings:
        """Return the settings, or raise if they are damaged: defaults would lose a gateway or a proxy."""
        if self.damage:
            raise QuotetrailError(self.damage)
        return self.current

    def save(self, settings: Settings) -> None:
        """Write the settings. A damaged file is kept beside the new one."""
        with suppress(OSError):  # The write will name what is wrong with it.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.damage:
            kept = self._path.with_name(f"settings.damaged-{new_id()}.json")
            write_atomically(kept, read_file(self._path, limit=_MOST_BYTES), overwrite=False, mode=0o600)
        content = msgspec.json.format(msgspec.json.encode(settings))
        write_atomically(self._path, content, overwrite=True, mode=0o600)
        self.current, self.damage = settings, None
