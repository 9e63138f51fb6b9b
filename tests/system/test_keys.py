import json
import os
import shlex
import shutil
import subprocess

import keyring
import pytest
from keyring.backends.fail import Keyring as NoKeyring

from desktop_app.model.errors import InvalidInput
from desktop_app.model.problems import Remedy
from desktop_app.model.turn import Status
from desktop_app.system.faults import report_fault
from desktop_app.system.keys import KeyringUnavailable, tidy_key
from tests.support.commands import QUOTETRAIL
from tests.support.research import ask, files_holding
from tests.support.service import Failure, Message, Service

pytestmark = pytest.mark.anyio


@pytest.fixture
def no_variable(connected, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")


def test_keys_as_people_paste_them():
    assert tidy_key('\ufeff "sk-ant-abc"\u00a0\r\n') == "sk-ant-abc"
    for wrong in ("", "sk-ant-a\nbc", "Key: sk-ant-abc", "sk-ant-ab…"):
        with pytest.raises(InvalidInput) as refusal:
            tidy_key(wrong)
        assert "sk-ant" not in str(refusal.value)


async def test_the_variable_comes_first_and_is_never_stored(research, memory_keyring):
    await research.connection.store_key("sk-ant-other")
    assert (await ask(research))[1].status is Status.COMPLETE
    assert list(memory_keyring.secrets.values()) == ["sk-ant-other"]


async def test_a_stored_key_goes_to_its_own_endpoint_only(research, service, no_variable, monkeypatch):
    await research.connection.store_key(service.key)
    assert (await ask(research))[1].status is Status.COMPLETE
    with Service() as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        assert ((await ask(research))[1].problem.remedy, other.requests) == (Remedy.KEY, [])


@pytest.mark.parametrize("trouble", ["is locked", "no system keyring"])
async def test_without_a_keyring_the_key_can_be_used_until_closing(
    research, service, no_variable, memory_keyring, home, trouble
):
    memory_keyring.locked = True
    if trouble == "no system keyring":
        keyring.set_keyring(NoKeyring())
    conversation, turn = await ask(research)
    assert (turn.problem.remedy, trouble in turn.problem.message) == (Remedy.KEY, True)
    with pytest.raises(KeyringUnavailable, match=trouble):
        await research.connection.store_key(service.key)
    research.connection.use_key_until_closing(service.key)
    assert (await ask(research, conversation))[1].status is Status.COMPLETE
    assert files_holding(home, service.key) == []


async def test_the_key_is_in_no_file_log_or_error(research, service, home):
    echo = Failure(403, f"The key {service.key} is not allowed.")
    for reply in (echo, Message([], error_after=1, error=echo)):
        service.reply(reply)
        assert "The key [key] is not allowed" in (await ask(research))[1].problem.message
    try:
        raise ValueError(service.key)
    except ValueError as error:
        told = report_fault(error, home)
    assert "test_the_key_is_in_no_file" in (home / "faults.log").read_text()
    assert service.key not in told + repr(await research.connection.key())
    assert files_holding(home, service.key) == []


@pytest.mark.skipif(
    not (shutil.which("dbus-run-session") and shutil.which("gnome-keyring-daemon")),
    reason="gnome-keyring is not installed",
)
def test_a_real_keyring(service, no_variable, tmp_path):
    (tmp_path / "run").mkdir(mode=0o700)
    environment = {name: os.environ[name] for name in ("PATH", "QUOTETRAIL_HOME", "ANTHROPIC_BASE_URL")}
    environment |= {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path / "run")}
    script = """
        printf password | gnome-keyring-daemon --unlock --components=secrets >/dev/null
        q key set && q key status && q ask Well --json && q key delete
        q key status
    """
    outcome = subprocess.run(
        ["dbus-run-session", "--", "sh", "-c", f'q() {{ {shlex.join(QUOTETRAIL)} "$@"; }}; {script}'],
        input=service.key + "\n",
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    stored, status, answer, deleted, gone = outcome.stdout.splitlines()
    assert "is now in the system keyring (SecretService" in stored
    assert "is in the system keyring" in status
    assert json.loads(answer)["turns"][0]["status"] == "complete"
    assert (deleted, gone.startswith("There is no key"), outcome.returncode) == (
        "The key is deleted.",
        True,
        1,
    )
    assert service.key not in outcome.stdout + outcome.stderr
    assert files_holding(tmp_path, service.key) == []
