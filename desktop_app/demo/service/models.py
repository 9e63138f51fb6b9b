"""Lists the models that the loopback server offers, as the Models API describes them."""

from msgspec import Struct

from desktop_app.demo.service.replies import JsonObject

EFFORTS = ("low", "medium", "high", "xhigh", "max")
_THINKING_TYPES = ("adaptive", "enabled", "disabled", "between_tools")


class Model(Struct, frozen=True):
    id: str
    thinking: tuple[str, ...] = ("adaptive",)
    efforts: tuple[str, ...] = EFFORTS
    context_tokens: int = 1_000_000
    output_tokens: int = 128_000
    before_4_6: bool = False
    """Such a model takes a prefilled answer and has no dynamic filtering."""

    def listing(self) -> JsonObject:
        _, line, *version = self.id.split("-")
        efforts = {level: {"supported": level in self.efforts} for level in EFFORTS}
        thinking = {kind: {"supported": kind in self.thinking} for kind in _THINKING_TYPES}
        return {
            "type": "model",
            "id": self.id,
            "display_name": f"Claude {line.title()} {'.'.join(version[:2])}",
            "created_at": "2026-01-01T00:00:00Z",
            "max_input_tokens": self.context_tokens,
            "max_tokens": self.output_tokens,
            "line": line,
            "lifecycle": "active",
            "deprecated_at": None,
            "retires_at": None,
            "capabilities": {
                "batch": {"supported": True},
                "citations": {"supported": True},
                "pdf_input": {"supported": True},
                "code_execution": {"supported": not self.before_4_6},
                "server_tools": {"supported": True, "web_search": {"supported": True}},
                "effort": {"supported": bool(self.efforts), **efforts},
                "thinking": {"supported": True, "types": thinking},
            },
        }


_OPTIONAL = ("adaptive", "disabled")
_NO_XHIGH = ("low", "medium", "high", "max")
MODELS = (
    Model("claude-sonnet-5-6"),
    Model("claude-opus-5-6"),
    Model("claude-fable-5-2"),
    Model("claude-haiku-5-5", _OPTIONAL),
    Model("claude-sonnet-5-5", ("adaptive", "between_tools")),
    Model("claude-opus-5-5"),
    Model("claude-fable-5-1"),
    Model("claude-fable-5"),
    Model("claude-sonnet-5", _OPTIONAL),
    Model("claude-opus-5", _OPTIONAL),
    Model("claude-opus-4-8", _OPTIONAL),
    Model("claude-opus-4-7", _OPTIONAL),
    Model("claude-opus-4-6", (*_OPTIONAL, "enabled"), _NO_XHIGH),
    Model("claude-opus-4-5", ("enabled", "disabled"), (), before_4_6=True),
    Model("claude-sonnet-4-6", (*_OPTIONAL, "enabled"), _NO_XHIGH),
    Model("claude-haiku-4-5-20251001", ("enabled", "disabled"), (), 200_000, 64_000, before_4_6=True),
)


def models_page(page: list[Model], *, has_more: bool) -> JsonObject:
    return {
        "data": [model.listing() for model in page],
        "has_more": has_more,
        "first_id": page[0].id if page else None,
        "last_id": page[-1].id if page else None,
    }
