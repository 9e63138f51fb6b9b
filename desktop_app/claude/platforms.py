"""The platforms that serve Claude's API, told apart by their addresses, and what each of them lacks."""

from urllib.parse import urlsplit

from msgspec import Struct


class Platform(Struct, frozen=True):
    """The limits of one platform. Any gateway is taken to have those of Anthropic's own service."""

    name: str
    most_request_bytes: int = 128_000_000
    has_queue: bool = True
    lists_models: bool = True
    needs_workspace: bool = False
    takes_bearer_key: bool = False
    """Whether the key must go in `Authorization`. Otherwise it goes in `x-api-key`."""

    @property
    def most_queued_bytes(self) -> int:
        return min(self.most_request_bytes, 100_000_000)


ANTHROPIC = Platform("Anthropic")
FOUNDRY = Platform("Microsoft Foundry", 32_000_000, has_queue=False, lists_models=False)
AWS = Platform("Claude Platform on AWS", 32_000_000, needs_workspace=True, takes_bearer_key=True)


def platform_at(endpoint: str) -> Platform:
    host = urlsplit(endpoint).hostname or ""
    if host.endswith(".services.ai.azure.com"):
        return FOUNDRY
    if host.startswith("aws-external-anthropic.") and host.endswith(".api.aws"):
        return AWS
    return ANTHROPIC
