import pytest

from desktop_app.model.errors import InvalidInput, QuotetrailError
from desktop_app.model.options import Options
from desktop_app.system.settings import Capture, Settings, SettingsFile, tidy_endpoint, tidy_proxy
from tests.support.research import ask, opened


def settings_from(home, content):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    return SettingsFile(home)


def test_settings_are_kept_from_the_very_first_start(home):
    chosen = Settings(defaults=Options(blocked_sites=("x.com",)), capture=Capture.ALWAYS, contact="Zoë")
    SettingsFile(home).save(chosen)
    assert SettingsFile(home).current == chosen


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor(home, encoding):
    assert settings_from(home, '{\r\n"contact": "Zoë"}'.encode(encoding)).current.contact == "Zoë"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1"),
        (b'{"proxy": "http://proxy:80', "line 1"),
        (b'{"never_contcat": ["a.com"]}', "never_contcat"),
        (b'{"defaults": {"blocked_site": ["a.com"]}}', "blocked_site"),
        (b'{"monthly_limit": "20"}', "monthly_limit"),
        (b"[" * 100_000, "recursion"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_damaged_file_is_named_and_kept(home, content, cause):
    settings = settings_from(home, content)
    assert cause in settings.damage
    settings.save(Settings())
    assert [path.read_bytes() for path in home.glob("settings.damaged-*")] == [content]
    assert SettingsFile(home).damage is None


@pytest.mark.anyio
async def test_nothing_is_sent_while_the_settings_are_damaged(home, connected, service):
    async with opened(home) as research:
        conversation, _ = await ask(research)
    (home / "settings.json").write_text("{")
    async with opened(home) as research:
        with pytest.raises(QuotetrailError, match="could not be read"):
            await ask(research, await research.store.open(conversation.id))
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("typed", "endpoint"),
    [
        (" Gateway.example.com/ ", "https://gateway.example.com"),
        ("https://gateway.example.com:8443/claude/v1/messages", "https://gateway.example.com:8443/claude"),
        ("http://localhost:4000/v1/", "http://localhost:4000"),
        ("http://[::1]:4000", "http://[::1]:4000"),
    ],
)
def test_endpoints_as_people_paste_them(typed, endpoint):
    assert tidy_endpoint(typed) == endpoint


@pytest.mark.parametrize(
    "typed",
    [
        "http://a.example",
        "http://localhost.a.example",
        "https://:pw@a.example",
        "a.example:x",
        "a b",
        "a.example?k=1",
    ],
)
def test_the_key_travels_to_no_doubtful_endpoint(typed):
    with pytest.raises(InvalidInput):
        tidy_endpoint(typed)


def test_proxies():
    assert tidy_proxy(" me:pw@proxy.example:8080 ") == "http://me:pw@proxy.example:8080"
    with pytest.raises(InvalidInput):
        tidy_proxy("socks5://proxy.example")
