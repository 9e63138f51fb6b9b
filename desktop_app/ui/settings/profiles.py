"""The Settings page for source profiles."""

from collections.abc import Callable
from itertools import count

from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import Profile
from desktop_app.system.settings import Settings
from desktop_app.text.plain import shorten
from desktop_app.ui.options.form import SourceFields
from desktop_app.ui.settings.pages import Changes
from desktop_app.ui.widgets.basic import button, row
from desktop_app.ui.widgets.forms import Choice, Form, line


class ProfilesPage(Form):
    def __init__(self, settings: Settings, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._complain = complain
        self._bundled = Settings().profiles()
        self._profiles = settings.profiles()
        self._shown = next(iter(self._profiles))
        self._chooser = Choice([(self._shown, self._shown)], self._shown)
        self._chooser.setAccessibleName("Profile")
        self._name = line()
        self._remove = button("", self._on_remove)
        top = row(self._chooser, button("New", self._on_new), self._remove)
        top.setStretch(0, 1)
        self.add("Profile", top)
        self.add("Name", self._name)
        self._fields = SourceFields(self)
        self._chooser.activated.connect(lambda: self._switch_to(self._chooser.value))
        self._show(self._shown)

    def changes(self) -> Changes:
        """Return the user's own profiles, and the bundled ones that they changed."""
        self._keep_edits()
        own = (each for name, each in self._profiles.items() if each != self._bundled.get(name))
        return {"own_profiles": tuple(own)}

    def _keep_edits(self) -> None:
        name = shorten(self._name.text(), 60)
        if not name or (name != self._shown and name in self._profiles):
            raise InvalidInput("Each profile needs a name of its own.")
        edited = self._fields.read(name)
        del self._profiles[self._shown]
        self._profiles[name], self._shown = edited, name

    def _switch_to(self, name: str) -> None:
        was = self._shown
        try:
            self._keep_edits()
        except InvalidInput as error:
            self._chooser.choose(was)
            self._complain(str(error))
        else:
            self._complain("")
            self._show(self._shown if name == was else name)

    def _show(self, name: str) -> None:
        self._shown = name
        profile = self._profiles.setdefault(name, Profile(name=name))
        self._chooser.offer(((each, each) for each in sorted(self._profiles, key=str.casefold)), name)
        self._name.setText(name)
        self._name.setEnabled(name not in self._bundled)
        self._remove.setText("Reset" if name in self._bundled else "Delete")
        self._fields.show(profile)

    def _on_new(self) -> None:
        self._switch_to(next(name for n in count(1) if (name := f"Profile {n}") not in self._profiles))
        self._name.setFocus()
        self._name.selectAll()

    def _on_remove(self) -> None:
        del self._profiles[self._shown]
        self._profiles = self._bundled | self._profiles
        self._show(self._shown if self._shown in self._profiles else next(iter(self._profiles)))
