import pytest
from PySide6.QtGui import QColor

from desktop_app.ui.theme import DARK, LIGHT

PAIRS = [
    *(
        (ink, ground)
        for ink in ("text", "muted", "accent", "warning", "rejected")
        for ground in ("page", "panel", "hover")
    ),
    *((name, f"{name}_wash") for name in ("accent", "warning", "accepted", "rejected")),
    *(
        (ink, ground)
        for ink in ("text", "muted")
        for ground in ("accent_wash", "warning_wash", "neutral_wash")
    ),
    ("on_accent", "accent"),
    ("text", "highlight"),
]


def luminance(colour):
    linear = [
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
        for each in QColor(colour).getRgbF()
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_aa_asks_for(colours):
    for ink, ground in PAIRS:
        darker, lighter = sorted(luminance(getattr(colours, name)) for name in (ink, ground))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, ground)
