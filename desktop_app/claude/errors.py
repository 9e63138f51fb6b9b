"""Says what went wrong with a request: whether to try again, and what to tell the user."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from desktop_app.claude.events import BadResponse, read_object
from desktop_app.model.blocks import Block, object_at, text_at
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.problems import Problem, Remedy
from desktop_app.text.plain import shorten

_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}
_CONTEXT_FULL = "prompt is too long|document_text_limit_exceeded|context (window|limit)"
_SEARCH_DISABLED = "web.(search|fetch) is not enabled"
_SPEND_CAP = "spend_limit_reached|reached your specified|spend limit"
_ENCRYPTED = "encrypted_(content|index|stdout)"
_HISTORY = (
    rf"^messages\.\d|{_ENCRYPTED}|`(redacted_)?thinking`|signature|tool.use.id|tool use with id|citation"
    "|content blocks must|extra inputs|container|tool was provided"
)
# The service's wording can change, so these are short phrases, tried in order.
# Each has a remedy, a cause and advice.
_BY_WORDING = (
    ("credit balance", Remedy.ACCOUNT, "Your account is out of credit.", "Add some in the Claude Console."),
    (
        _SPEND_CAP,
        Remedy.ACCOUNT,
        "Your account has reached its spending cap.",
        "Raise it in the Claude Console.",
    ),
    ("organization_on_hold", Remedy.ACCOUNT, "Your organisation is on hold.", "See the Claude Console."),
    ("workspace-id", Remedy.CONNECTION, "This key needs a valid workspace id.", "Add it in Settings."),
    (
        "web.fetch is not enabled",
        Remedy.OPTIONS,
        "An administrator has turned off page reading.",
        "Ask again without “Let Claude read whole pages”.",
    ),
    (
        _SEARCH_DISABLED,
        Remedy.SEARCH_OFF,
        "An administrator has turned off web search for your organisation.",
        "Ask them, or go on without it.",
    ),
    (
        _CONTEXT_FULL,
        Remedy.NEW_CONVERSATION,
        "This is more than the model can read at once.",
        "Start a new conversation, or attach less.",
    ),
)
_BUSY = (Remedy.RETRY, "The service is overloaded.", "Try again in a minute.")
_FAULT = (Remedy.RETRY, "The service had a fault.", "Try again.")
_BY_STATUS = {
    400: (Remedy.OPTIONS, "The service refused this request.", "Change its options and ask again."),
    401: (
        Remedy.KEY,
        "The service did not accept your key.",
        "It may be mistyped, revoked or expired: replace it.",
    ),
    402: (Remedy.ACCOUNT, "There is a problem with your payment.", "Settle it in the Claude Console."),
    403: (Remedy.ACCOUNT, "Your key is not allowed to do this.", "Ask your administrator for access."),
    404: (Remedy.CONNECTION, "The endpoint does not know this request.", "Check its address in Settings."),
    413: (Remedy.NEW_CONVERSATION, "The request is too large.", "Start a new conversation, or attach less."),
    429: (Remedy.RETRY, "You have reached the service's rate limit.", "Try again in a minute."),
    503: _BUSY,
    529: _BUSY,
}
_SELF_EXPLAINING = (401, 413, 429, 503, 529)


class RequestFailed(QuotetrailError):
    """A request gave no answer. `cause` says what happened without the advice, for use while retrying."""

    may_be_billed = True

    def __init__(
        self, problem: Problem, *, cause: str = "", retryable: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(str(problem))
        self.problem, self.retryable, self.retry_after = problem, retryable, retry_after
        self.cause = cause or problem.message


class NotConnected(RequestFailed):
    """The request never left, so it cannot have been billed."""

    may_be_billed = False


class ServiceError(RequestFailed):
    """The service, or something on the way to it, answered with a refusal."""

    may_be_billed = False

    def __init__(self, status: int, body: Block, headers: Mapping[str, str]) -> None:
        error = object_at(body, "error")
        self.status, self._body, self._headers = status, body, headers
        self._said = text_at(error, "message")
        self._wording = f"{self._said[:4000]} {text_at(object_at(error, 'details'), 'error_code')}"
        request_id = shorten(text_at(body, "request_id") or headers.get("request-id", ""), 80) or None
        remedy, cause, advice = self._explain(bool(error))
        advised = {"true": True, "false": False}.get(headers.get("x-should-retry", ""))
        passing = status in (408, 409, 429) or status >= 500
        super().__init__(
            Problem(f"{cause} {advice}", remedy, request_id, self._blocking_sites()),
            cause=cause,
            retryable=(passing if advised is None else advised) and not self._says(_SPEND_CAP),
            retry_after=_retry_after(headers),
        )

    @classmethod
    def from_http(cls, status: int, body: bytes, headers: Mapping[str, str]) -> "ServiceError":
        try:
            return cls(status, read_object(body), headers)
        except BadResponse:
            return cls(status, {}, headers)

    @classmethod
    def in_stream(cls, body: Block) -> "ServiceError":
        """Read an error that came inside HTTP 200: in a stream, or as a batch result."""
        return cls(_STATUS_OF_TYPE.get(text_at(object_at(body, "error"), "type"), 500), body, {})

    def without(self, key: str) -> "ServiceError":
        """Remove the key from the error, since a gateway may echo it.

        A very short key is left in: it is a placeholder, and would match ordinary words.
        """
        if len(key) < 8 or key not in self._said:
            return self
        error = object_at(self._body, "error") | {"message": self._said.replace(key, "[key]")}
        return ServiceError(self.status, self._body | {"error": error}, self._headers)

    @property
    def context_is_full(self) -> bool:
        return self.status == 413 or (self.status == 400 and self._says(_CONTEXT_FULL))

    @property
    def is_about_history(self) -> bool:
        return self.status == 400 and self._says(_HISTORY)

    @property
    def is_about_encrypted_values(self) -> bool:
        return self.status == 400 and self._says(_ENCRYPTED)

    @property
    def search_is_disabled(self) -> bool:
        return self._says(_SEARCH_DISABLED)

    @property
    def model_is_unknown(self) -> bool:
        return self.status == 404 and self._says("^model")

    def _says(self, pattern: str) -> bool:
        return re.search(pattern, self._wording, re.IGNORECASE) is not None

    def _blocking_sites(self) -> tuple[str, ...]:
        _, _, listed = self._wording.partition("not accessible to our user agent")
        return tuple(re.findall(r"""['"]([^'"\s]+)['"]""", listed))

    def _explain(self, from_service: bool) -> tuple[Remedy, str, str]:
        """Return the remedy, the cause and the advice."""
        if not from_service and self.status not in (401, 413, 429, 529):
            cause = f"A proxy or gateway answered in place of the service (HTTP {self.status})."
            return Remedy.CONNECTION, cause, "Check your network, and the endpoint and proxy in Settings."
        if sites := self._blocking_sites():
            cause = f"Claude's crawler is blocked by {shorten(', '.join(sites), 300)}."
            return Remedy.REMOVE_SITES, cause, "Remove that from the allowed sites and ask again."
        if self.model_is_unknown:
            model = shorten(self._said.removeprefix("model:"), 80)
            return (
                Remedy.OPTIONS,
                f"The service has no model “{model}”.",
                "It may be retired: choose another.",
            )
        for pattern, remedy, cause, advice in _BY_WORDING:
            if self._says(pattern):
                return remedy, cause, advice
        remedy, cause, advice = _BY_STATUS.get(self.status, _FAULT)
        if self._said and self.status not in _SELF_EXPLAINING:
            advice += f" It said: “{shorten(self._said, 400)}”"
        return remedy, cause, advice


def _retry_after(headers: Mapping[str, str]) -> float | None:
    from email.utils import parsedate_to_datetime

    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
