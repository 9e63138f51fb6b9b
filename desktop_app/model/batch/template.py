"""A question with `{Column}` where each row's value goes. `{{` and `}}` stand for the braces themselves."""

import re
from collections.abc import Mapping

from desktop_app.model.errors import InvalidInput

_PART = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


def columns_in(template: str) -> list[str]:
    """List the names that `template` uses, each once. Raises `InvalidInput` if it is no template."""
    names = []
    for part in _PART.finditer(template):
        if name := (part[1] or "").strip():
            names.append(name)
        elif part[0] not in ("{{", "}}"):
            raise InvalidInput(
                f"The question has “{part[0]}” with no column's name. Write a column as {{Company}}, "
                "and a brace itself twice."
            )
    if not names:
        raise InvalidInput(
            "The question names no column yet. Put a column's name in braces, as in “Who audits {Company}?”"
        )
    return list(dict.fromkeys(names))


def fill(template: str, values: Mapping[str, str]) -> str:
    """Put each value in its place. Braces inside a value stay as they are."""
    return _PART.sub(lambda part: values[part[1].strip()] if part[1] else part[0][0], template).strip()
