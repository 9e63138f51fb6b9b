import keyring
import pytest
from keyring.backends import fail
from PySide6.QtWidgets import QAbstractButton, QTabWidget, QWidget

from desktop_app.library import listing
from desktop_app.model.checks import Verdict
from desktop_app.model.turn import Status
from desktop_app.system.settings import SettingsFile
from desktop_app.ui import theme
from desktop_app.ui.window_state import window_file
from tests.support.research import files_holding
from tests.support.waiting import until
from tests.support.window import User, named, opened_window


@pytest.fixture
def no_key(service, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")


@pytest.mark.usefixtures("no_key")
async def test_a_key_is_tested_before_it_goes_in_the_keyring(service, memory_keyring, home):
    async with opened_window() as user:
        await user.sees("Welcome to Quotetrail")
        named(user.window, "Anthropic API key").setText("sk-ant-wrong")
        await user.click("Test and save")
        await user.sees("did not accept your key")
        assert not memory_keyring.secrets
        named(user.window, "Anthropic API key").setText(f" {service.key}\n")
        await user.click("Test and save")
        await user.sees("What do you need to know?")
        assert (await user.ask("Anything?")).status is Status.COMPLETE
    assert memory_keyring.secrets == {("Quotetrail", service.url): service.key}
    assert not files_holding(home, service.key)


@pytest.mark.usefixtures("no_key")
@pytest.mark.parametrize(("trouble", "words"), [("missing", "no system keyring"), ("locked", "is locked")])
async def test_without_a_keyring_the_key_lasts_until_closing(service, memory_keyring, home, trouble, words):
    memory_keyring.locked = True
    if trouble == "missing":
        keyring.set_keyring(fail.Keyring())
    async with opened_window() as user:
        user.field.insertPlainText("Anything?")
        await user.click("Ask")
        dialog = await user.dialog()
        await user.sees(words, dialog)
        named(dialog, "Anthropic API key").setText(service.key)
        await user.click("Test and save", dialog)
        await user.click("Use it until Quotetrail closes", dialog)
        assert (await user.settled(await user.next_turn(0))).status is Status.COMPLETE
    assert not files_holding(home, service.key)
    async with opened_window() as user:
        await user.open_saved("Anything?")
        assert len(user.conversation.turns) == 1


@pytest.mark.usefixtures("no_key")
async def test_the_demo_opens_beside_the_real_library_and_never_touches_it(service):
    async with opened_window(demo_pace=0) as user:
        await user.click("Try the demo")
        await until(lambda: user.windows.sessions[1:])
        demo = User(user.windows, user.windows.sessions[1])
        await demo.click("Is sodium-ion ready for grid storage?")
        turn = await demo.next_turn(0)
        await until(lambda: turn.status is not Status.ANSWERING)
        await demo.settled(turn)
        assert {check.finding.verdict for check in turn.checks.values()} == set(Verdict)
        assert "Demo" in demo.window.windowTitle()
        folder = demo.research.settings.folder
        demo.window.close()
        await until(lambda: len(user.windows.sessions) == 1)
        assert not folder.exists()
        assert not await user.research.library.read(listing.newest)
    assert not service.requests


def show_tab(dialog, title):
    """Go by title, since a tab's position changes whenever a page is added."""
    tabs = dialog.findChild(QTabWidget)
    tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index(title))


async def test_settings_are_checked_saved_and_applied(home):
    async with opened_window() as user:
        await user.press("Ctrl+,")
        dialog = await user.dialog()
        named(dialog, "Theme").choose("dark")
        show_tab(dialog, "Profiles")
        await user.click("New", dialog)
        named(dialog, "Name").setText("Ports")
        named(dialog, "Instructions").setPlainText("Amounts in euros.")
        show_tab(dialog, "Connection")
        named(dialog, "Endpoint").setText("http://gateway.example")
        show_tab(dialog, "General")
        await user.click("Save", dialog)
        await user.sees("must start with https://", dialog)
        named(dialog, "Endpoint").setText("gateway.example/v1/")
        await user.click("Save", dialog)
        await until(lambda: theme.colours() is theme.DARK)
    saved = SettingsFile(home).current
    assert (window_file().value("theme"), saved.endpoint) == ("dark", "https://gateway.example")
    assert [(each.name, each.instructions) for each in saved.own_profiles] == [("Ports", "Amounts in euros.")]


async def test_layout_and_zoom_are_remembered(app):
    async with opened_window() as user:
        await user.press("Ctrl+B")
        await user.press("Ctrl+=")
    theme.apply_theme(app)  # As in a new process.
    async with opened_window() as user:
        assert (user.window.left.isVisible(), user.window.right.isVisible()) == (False, True)
        assert theme.appearance() == ("system", 1.1)


async def test_damaged_settings_are_named_kept_and_send_nothing(service, home):
    home.mkdir()
    (home / "settings.json").write_text('{"proxy": "http://corp')
    async with opened_window() as user:
        await user.sees("could not be read")
        await user.press("Ctrl+=")
        user.field.insertPlainText("Secret?")
        await user.click("Ask")
        await user.sees("Your question was not sent")
        assert user.field.toPlainText() == "Secret?"
    assert (home / "settings.json").read_text() == '{"proxy": "http://corp'
    assert not service.requests


async def test_a_fault_is_shown_and_logged_without_its_message(home):
    async with opened_window(faults_expected=True) as user:
        question = "A confidential question"
        user.library.new.clicked.connect(lambda: int(question))
        user.library.new.click()
        await user.sees("a fault of its own (ValueError)")
        assert (await user.ask("Still there?")).status is Status.COMPLETE
    log = (home / "faults.log").read_text()
    assert "ValueError" in log
    assert question not in log


def unnamed_controls(within):
    controls = (
        each for each in within.findChildren(QWidget) if each.isVisible() and each.focusPolicy().value & 1
    )
    return [
        each
        for each in controls
        if not (each.accessibleName() or each.focusProxy() or each.parent().accessibleName())
        and not (isinstance(each, QAbstractButton) and each.text())
    ]


async def test_every_control_has_a_name():
    async with opened_window() as user:
        await user.click_marker(await user.ask("Anything?"))
        assert not unnamed_controls(user.window)
        await user.press("Ctrl+,")
        dialog = await user.dialog()
        for position in range(5):
            dialog.findChild(QTabWidget).setCurrentIndex(position)
            assert not unnamed_controls(dialog)


async def test_no_two_commands_share_a_shortcut_and_help_lists_them():
    async with opened_window() as user:
        commands = [each for menu in user.window.menus.values() for each in menu.actions()]
        keys = [each.toString() for command in commands for each in command.shortcuts()]
        assert len(keys) == len(set(keys))
        await user.press("F1")
        cells = named(await user.dialog(), "Keyboard shortcuts").model()
        assert ("Search everything", "Ctrl+K") in cells.rows
