"""Write the licences of all that a frozen build contains. Run it with the build's own Python."""

import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PLAYWRIGHT_DRIVER = re.compile(r"playwright/driver/.*(LICENSE|NOTICE|ThirdPartyNotices\.txt)")
"""Playwright carries Node.js and other software, whose licences lie beside each bundled file."""
_INTRODUCTION = """Quotetrail includes the software below, each part under its own licence.

Qt and PySide6 are used unchanged under the GNU Lesser General Public License, version 3. They are separate
shared libraries in the folder _internal/PySide6, and you may replace them. Their source is published by
The Qt Company at https://download.qt.io/official_releases/, and the licences of the components inside Qt
at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def dependencies(project: str) -> list[metadata.Distribution]:
    """All that the project needs at run time on this system, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [metadata.distribution(project)]
    while waiting:
        for requirement in map(Requirement, waiting.pop().requires or ()):
            if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                distribution = metadata.distribution(requirement.name)
                if found.setdefault(distribution.name.lower(), distribution) is distribution:
                    waiting.append(distribution)
    return [found[name] for name in sorted(found)]


def notice(distribution: metadata.Distribution) -> str:
    facts = distribution.metadata
    names = facts.get_all("License-Expression") or facts.get_all("License") or []
    texts = [
        Path(file.locate()).read_text(encoding="utf-8", errors="replace")
        for file in distribution.files or ()
        if (file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(file.as_posix()))
        or _PLAYWRIGHT_DRIVER.fullmatch(file.as_posix())
    ]
    return _section(f"{distribution.name} {distribution.version}", *names, *texts)


def _section(title: str, *texts: str) -> str:
    return "\n\n".join([f"{'=' * 79}\n{title}\n{'=' * 79}", *(text.strip() for text in texts)]) + "\n"


def notices(distributions: list[metadata.Distribution]) -> str:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(file for folder in folders for file in folder.glob("LICENSE.txt"))
    # PySide6's wheels name these licences without including them.
    unshipped = sorted(Path(__file__).with_name("licences").iterdir())
    icons = Path(__file__).parent.parent / "resources" / "icons" / "lucide" / "LICENSE.txt"
    return "\n".join(
        [
            _INTRODUCTION,
            _section(f"Python {sys.version.split()[0]}", python.read_text(encoding="utf-8")),
            *map(notice, distributions),
            _section("Lucide icons", icons.read_text(encoding="utf-8")),
            *(_section(file.stem, file.read_text(encoding="utf-8")) for file in unshipped),
        ]
    )


if __name__ == "__main__":
    frozen = [*dependencies("quotetrail"), metadata.distribution("pyinstaller")]
    Path(sys.argv[1]).write_text(notices(frozen), encoding="utf-8")
