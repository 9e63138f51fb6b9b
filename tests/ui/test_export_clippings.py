from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox

from desktop_app.ui.dialogs.export import ExportForm
from tests.formats.samples import harbour, whole


def test_clippings_are_offered_where_there_is_a_picture_and_the_format_can_show_them(app):
    conversation = harbour()
    assert not ExportForm(whole(conversation), ".docx").has_pictures
    for turn in conversation.turns.values():
        turn.checks = {key: replace(check, picture=check.copy) for key, check in turn.checks.items()}
    for suffix, can_show in ((".docx", True), (".md", False)):
        form = ExportForm(whole(conversation), suffix)
        assert not form.read()[0].with_clippings
        boxes = (form.itemAt(at).widget() for at in range(form.count()))
        next(each for each in boxes if isinstance(each, QCheckBox) and "clipping" in each.text()).click()
        assert form.read()[0].with_clippings is can_show
