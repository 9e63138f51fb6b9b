from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from desktop_app.system.bundled import resource
from desktop_app.ui.icons import icon, icon_button
from desktop_app.ui.theme import DARK, LIGHT, apply_theme


def inks(drawn):
    image = drawn.pixmap(QSize(16, 16), 2).toImage()
    assert image.width() == 32
    pixels = (image.pixelColor(x, y) for x in range(32) for y in range(32))
    return {pixel for pixel in map(QColor.rgba, pixels) if pixel >> 24 == 255}


def test_every_icon_draws_at_twice_the_size_in_the_ink_asked_for(app):
    for file in resource("icons", "lucide").glob("*.svg"):
        assert inks(icon(file.stem, "#ff0000")) == {0xFFFF0000}, file.name


def test_a_button_follows_the_theme(app):
    made = icon_button("plus", name="New project")
    made.show()
    for name, colours in (("dark", DARK), ("light", LIGHT)):
        apply_theme(app, name)
        assert inks(made.icon()) == {QColor(colours.muted).rgba()}
    made.close()
