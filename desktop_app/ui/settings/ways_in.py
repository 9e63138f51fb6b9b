"""The page of Settings for the browser and the archive."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from desktop_app.evidence.browser.installed import find_browser
from desktop_app.evidence.browser.sign_ins import SignIns
from desktop_app.model.check_wording import NO_BROWSER
from desktop_app.system.settings import Capture, Settings
from desktop_app.system.tasks import Tasks
from desktop_app.system.threads import in_thread
from desktop_app.text.plain import counted
from desktop_app.ui.settings.pages import Changes
from desktop_app.ui.widgets.basic import STRETCH, button, label, row
from desktop_app.ui.widgets.forms import Choice, Form


class WaysInPage(Form):
    def __init__(self, settings: Settings, sign_ins: SignIns, tasks: Tasks) -> None:
        super().__init__()
        self._sign_ins = sign_ins
        choices = (("Ask me", Capture.ASK), ("Always", Capture.ALWAYS), ("Never", Capture.NEVER))
        self._browser = Choice(choices, settings.browser)
        self._room = QSpinBox(maximum=1_000_000, singleStep=250, suffix=" MB")
        self._room.setSpecialValueText("No pictures")
        self._room.setValue(settings.picture_megabytes)
        self._signed_in = label()
        self._clear = button("Clear sign-ins", tasks.later(self._clear_sign_ins))
        self._archive = QCheckBox("Look there without asking me")
        self._archive.setChecked(settings.archive)
        self.add(
            "Use the browser",
            self._browser,
            "Your Chrome, Edge or Chromium loads downloaded pages out of sight, to read those that need "
            "scripts and to take a picture of each. It runs their scripts and contacts their advertisers and "
            "other third parties, which see your network address. "
            "Your own history and sign-ins are not used.",
        )
        if find_browser() is None:
            self.add("", label(NO_BROWSER, "warning", wrap=True))
        self.add(
            "Room for pictures",
            self._room,
            "When it is full, no more are taken. Deleting work frees its room.",
        )
        self.add("Sign-ins", row(self._signed_in, self._clear, STRETCH))
        self.add(
            "",
            label("“Open and capture” remembers them. They are in no backup or export.", "muted", wrap=True),
        )
        self.add(
            "Wayback Machine",
            self._archive,
            "For a page that is gone, or no longer has its quote. The Internet Archive learns which page you "
            "are reading.",
        )
        self._show_sign_ins()

    def changes(self) -> Changes:
        return {
            "browser": self._browser.value,
            "picture_megabytes": self._room.value(),
            "archive": self._archive.isChecked(),
        }

    async def _clear_sign_ins(self) -> None:
        await in_thread(self._sign_ins.clear)
        self._show_sign_ins()

    def _show_sign_ins(self) -> None:
        count = self._sign_ins.count()
        self._signed_in.setText(f"Kept for {counted(count, 'site')}" if count else "None are kept")
        self._clear.setEnabled(count > 0)
