import configparser
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from desktop_app import __version__
from desktop_app.system.bundled import resource

LINUX = Path(__file__).parents[2] / "packaging" / "linux"
METAINFO = LINUX / "app.quotetrail.Quotetrail.metainfo.xml"


@pytest.mark.parametrize(
    "command",
    [
        ["desktop-file-validate", LINUX / "quotetrail.desktop"],
        ["appstreamcli", "validate", "--no-net", METAINFO],
    ],
    ids=lambda command: command[0],
)
def test_the_validators_pass(command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_files_agree_with_each_other_and_the_app():
    component = ElementTree.parse(METAINFO)
    assert component.find("releases/release").get("version") == __version__
    entry = configparser.ConfigParser()
    entry.read(LINUX / component.findtext("launchable"))
    assert resource("icons", f"{entry['Desktop Entry']['Icon']}.svg").is_file()
