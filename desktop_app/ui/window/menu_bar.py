"""Every command of the window, with its shortcut and when it applies."""

from collections.abc import Callable
from functools import partial
from inspect import iscoroutine
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_app.model.turn import Turn
from desktop_app.ui.theme import appearance
from desktop_app.ui.widgets.prompts import choose_files

if TYPE_CHECKING:
    from desktop_app.ui.window.wiring import Session

Keys = QKeySequence.StandardKey
Condition = Callable[[], object]


class MenuBar:
    def __init__(self, session: "Session") -> None:
        self._session, self._desk, self._window = session, session.desk, session.window
        self._commands: list[tuple[QAction, Condition | None, Condition | None]] = []
        menus = self._window.menus
        self._fill_file(menus["File"])
        self._fill_edit(menus["Edit"])
        self._fill_view(menus["View"])
        self._fill_research(menus["Research"])
        self._fill_help(menus["Help"])
        for menu in menus.values():
            menu.aboutToShow.connect(self._show_states)
            menu.aboutToHide.connect(self._enable_shortcuts)

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        *keys: str | Keys,
        when: Condition | None = None,
        checked: Condition | None = None,
    ) -> QAction:
        command = menu.addAction(text)
        command.setShortcuts([QKeySequence(each) for each in keys])
        command.setCheckable(checked is not None)
        command.setMenuRole(QAction.MenuRole.NoRole)
        command.triggered.connect(lambda: run() if when is None or when() else None)
        self._commands.append((command, when, checked))
        return command

    def _show_states(self) -> None:
        for command, when, checked in self._commands:
            command.setEnabled(when is None or bool(when()))
            command.setChecked(bool(checked and checked()))

    def _enable_shortcuts(self) -> None:
        """States are worked out only while a menu is open. A shortcut looks at its own when it is pressed."""
        for command, _, _ in self._commands:
            command.setEnabled(True)

    def _is_reading(self) -> bool:
        return self._desk.is_reading

    def _with_turn(self, act: Callable[[Turn], object]) -> Callable[[], None]:
        def run() -> None:
            if (turn := self._desk.turn) and iscoroutine(work := act(turn)):
                self._desk.start(work)

        return run

    def _fill_file(self, menu: QMenu) -> None:
        add, session, desk, later = partial(self._add, menu), self._session, self._desk, self._desk.later
        reading = self._is_reading
        add("&New question", desk.begin_new, Keys.New)
        add("New &folder…", later(session.arranging.edit_folder), "Ctrl+Shift+N")
        menu.addSeparator()
        add(
            "Export this &answer…",
            self._with_turn(session.handing_in.export_answer),
            "Ctrl+Shift+E",
            when=reading,
        )
        add(
            "&Export the conversation…",
            later(lambda: session.handing_in.export_conversation(desk.conversation.id)),
            "Ctrl+E",
            when=reading,
        )
        add("&Import a bundle…", later(session.handing_in.import_bundle))
        menu.addSeparator()
        add("&Back up the library…", later(session.safekeeping.back_up))
        add("&Restore from a backup…", later(session.safekeeping.restore))
        menu.addSeparator()
        add("&Settings…", later(session.preferences.edit), "Ctrl+,").setMenuRole(
            QAction.MenuRole.PreferencesRole
        )
        add("&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        add, desk, later = partial(self._add, menu), self._desk, self._desk.later
        arranging, reading = self._session.arranging, self._is_reading
        for text, method, keys in (
            ("&Undo", "undo", Keys.Undo),
            ("Cu&t", "cut", Keys.Cut),
            ("&Copy", "copy", Keys.Copy),
            ("&Paste", "paste", Keys.Paste),
            ("Select &all", "selectAll", Keys.SelectAll),
        ):
            add(text, partial(self._call_focused, method), keys, when=partial(self._focused_can, method))
        add(
            "Copy the answer with its &sources",
            self._with_turn(self._session.handing_in.copy),
            "Ctrl+Shift+C",
            when=reading,
        )
        menu.addSeparator()
        add("&Find in the conversation", lambda: desk.transcript.open_find(), Keys.Find, when=reading)
        add("Search &everything", partial(self._focus_library, search=True), "Ctrl+K", "Ctrl+Shift+F")
        menu.addSeparator()
        add(
            "&Rename the conversation…",
            later(lambda: arranging.rename(desk.conversation.id, desk.conversation.title)),
            when=reading,
        )
        add("P&in or unpin it", later(lambda: arranging.toggle_pin(desk.conversation.id)), when=reading)
        moving = menu.addMenu("&Move it to")
        moving.aboutToShow.connect(
            lambda: arranging.fill_move_menu(moving, desk.conversation.id, desk.conversation.folder_id)
        )
        self._commands.append(
            (moving.menuAction(), lambda: reading() and not desk.conversation.batch_id, None)
        )
        add(
            "&Delete it",
            later(lambda: arranging.delete(desk.conversation.id, desk.conversation.title)),
            when=reading,
        )
        add(
            "U&ndo the deletion",
            later(arranging.undo_delete),
            "Ctrl+Shift+T",
            when=lambda: arranging.can_undo,
        )

    def _fill_view(self, menu: QMenu) -> None:
        add, window, desk, preferences = (
            partial(self._add, menu),
            self._window,
            self._desk,
            self._session.preferences,
        )
        add(
            "Show the &library",
            lambda: window.left.setVisible(window.left.isHidden()),
            "Ctrl+B",
            checked=window.left.isVisible,
        )
        add(
            "Show the side &panel",
            lambda: window.set_panel_wanted(not window.wants_panel),
            "Ctrl+J",
            checked=lambda: window.wants_panel,
        )
        menu.addSeparator()
        add("Go to the &question", window.composer.setFocus, "Ctrl+L", when=window.composer.isVisible)
        add("Go to the &answer", lambda: desk.transcript.focus_answer(), "Ctrl+I", when=self._is_reading)
        add("Go to the li&brary", self._focus_library, "Ctrl+Shift+L")
        tabs = {
            "&Searches": desk.panel.show_searches,
            "S&ource": desk.panel.show_source,
            "&Review": desk.panel.show_review,
        }
        for number, (name, show) in enumerate(tabs.items(), 1):
            add(
                f"Go to {name}",
                partial(self._in_panel, show),
                f"Ctrl+{number}",
                when=window.composer.isVisible,
            )
        menu.addSeparator()
        add("Lar&ger text", partial(preferences.zoom, 1), "Ctrl++", "Ctrl+=")
        add("S&maller text", partial(preferences.zoom, -1), "Ctrl+-")
        add("&Usual text size", partial(preferences.zoom, 0), "Ctrl+0")
        themes = menu.addMenu("&Theme")
        for text, theme in (("As the &system", "system"), ("&Light", "light"), ("&Dark", "dark")):
            is_chosen = partial(lambda theme: appearance()[0] == theme, theme)
            self._add(themes, text, partial(preferences.set_theme, theme), checked=is_chosen)

    def _fill_research(self, menu: QMenu) -> None:
        add, session, desk, later = partial(self._add, menu), self._session, self._desk, self._desk.later
        reading, composing, proving = self._is_reading, self._window.composer.isVisible, session.proving
        add("&Stop", session.questioning.stop, "Ctrl+.", when=lambda: session.questioning.running)
        add("&Retry the question", self._with_turn(session.questioning.retry), when=reading)
        add("&Edit the question", self._with_turn(session.drafting.begin_edit), when=reading)
        add("A&ttach files…", later(session.drafting.choose_files), "Ctrl+O", when=composing)
        add("&Options…", later(session.drafting.edit_options), "Ctrl+Shift+O", when=composing)
        menu.addSeparator()
        add(
            "&Download cited pages in this conversation",
            later(lambda: proving.set_capture(not proving.is_capturing)),
            when=composing,
            checked=lambda: proving.is_capturing,
        )
        add("&Next claim", partial(self._in_panel, partial(desk.panel.step_claim, 1)), "F8", when=reading)
        add(
            "&Previous claim",
            partial(self._in_panel, partial(desk.panel.step_claim, -1)),
            "Shift+F8",
            when=reading,
        )
        add("Second op&inion on the answer", self._with_turn(proving.ask_opinions), when=reading)
        menu.addSeparator()
        add("Ask &again, and compare", self._with_turn(session.repeating.ask_again), when=reading)
        add("New &batch…", later(session.repeating.new_batch), "Ctrl+Shift+B")
        add("&Check a table of quotes…", later(self._check_table))
        add("Spendin&g…", later(session.costs.show_spending))

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, "&Keyboard shortcuts", self._desk.later(self._show_shortcuts), "F1")
        if not self._desk.research.is_demo:
            self._add(menu, "Try the &demo", self._session.open_demo)
        self._add(menu, "&About Quotetrail", self._desk.later(self._show_about)).setMenuRole(
            QAction.MenuRole.AboutRole
        )

    def _focused_can(self, method: str) -> bool:
        return hasattr(self._window.focusWidget(), method)

    def _call_focused(self, method: str) -> None:
        getattr(self._window.focusWidget(), method)()

    def _focus_library(self, *, search: bool = False) -> None:
        pane = self._session.browsing.pane
        self._window.left.show()
        if search:
            pane.search.setFocus()
            pane.search.selectAll()
        else:
            pane.focus_list()

    def _in_panel(self, act: Callable[[], object]) -> None:
        self._window.set_panel_wanted(True)
        act()

    async def _check_table(self) -> None:
        from desktop_app.ui.dialogs.quote_check import check_table

        title = "Choose a table with the columns source and quote. Its addresses will be downloaded."
        for path in await choose_files(self._window, title, "Tables (*.csv *.tsv *.xlsx *.jsonl *.txt)"):
            await check_table(self._window, self._desk.research, path)

    async def _show_shortcuts(self) -> None:
        from desktop_app.ui.dialogs.help import show_shortcuts

        await show_shortcuts(self._window, [command for command, _, _ in self._commands])

    async def _show_about(self) -> None:
        from desktop_app.ui.dialogs.help import show_about

        await show_about(self._window, self._desk.research)
