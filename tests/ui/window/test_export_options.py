import zipfile

import docx
from PySide6.QtWidgets import QCheckBox, QTabWidget

from desktop_app.system.settings import SettingsFile
from tests.formats.readers import everything_in
from tests.support.waiting import until
from tests.support.window import named, opened_window
from tests.ui.window.test_proof import checked_answer, site  # noqa: F401


async def test_settings_and_the_dialog_shape_the_word_file(site, home, tmp_path):  # noqa: F811
    firm = docx.Document()
    firm.sections[0].footer.paragraphs[0].text = "Marrow & Co"
    firm.save(tmp_path / "firm.docx")
    (tmp_path / "damaged.docx").write_text("Not Word")
    async with opened_window() as user:
        await checked_answer(user)
        await user.press("Ctrl+,")
        settings = await user.dialog()
        tabs = settings.findChild(QTabWidget)
        tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index("Exports"))
        named(settings, "Word template").setText(str(tmp_path / "damaged.docx"))
        await user.click("Save", settings)
        await user.sees("cannot be used as the Word template", settings)
        await user.click("Choose…", settings)
        await user.pick_file(tmp_path / "firm.docx")
        await until(lambda: named(settings, "Word template").text().endswith("firm.docx"))
        await user.click("Save", settings)
        await until(lambda: SettingsFile(home).current.word_template)
        user.choose("File", "Export what is open")
        dialog = await user.dialog()
        boxes = {box.text(): box for box in dialog.findChildren(QCheckBox)}
        boxes["Add an appendix with quotes and checks"].click()
        boxes["Add a comment on each claim that needs a look"].click()
        await user.click("Export…", dialog)
        await user.pick_file(tmp_path / "out.docx")
        await until(lambda: zipfile.is_zipfile(tmp_path / "out.docx"))
    written = docx.Document(tmp_path / "out.docx")
    assert written.sections[0].footer.paragraphs[0].text == "Marrow & Co"
    assert any("The page says" in comment.text for comment in written.comments)
    assert "Appendix" not in everything_in((tmp_path / "out.docx").read_bytes())
