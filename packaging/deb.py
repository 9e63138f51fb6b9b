"""A Debian package around the frozen folder."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from environment import ROOT
from system_packages import FONT_PACKAGE

NOTICES = "THIRD-PARTY-NOTICES.txt"
_SHARED_FILES = {
    "applications": ROOT / "packaging/linux/quotetrail.desktop",
    "metainfo": ROOT / "packaging/linux/app.quotetrail.Quotetrail.metainfo.xml",
    "icons/hicolor/scalable/apps": ROOT / "resources/icons/quotetrail.svg",
}
_CONTROL = """Package: quotetrail
Version: {version}
Architecture: {architecture}
Maintainer: The Quotetrail project
Installed-Size: {kibibytes}
Depends: {libraries}, ca-certificates
Recommends: gnome-keyring | kwalletmanager | keepassxc, xdg-utils, {font}
Suggests: chromium | google-chrome-stable | microsoft-edge-stable
Section: utils
Priority: optional
Description: research assistant that holds each claim against its page
 Claude searches the web and answers with citations. Quotetrail keeps a copy
 of every cited page, holds each claim against it, and helps you turn what
 stands into a memo. It also audits the citations of anyone's report.
"""


def build_deb(folder: Path, version: str, destination: Path) -> Path:
    architecture = _output("dpkg", "--print-architecture")
    package = destination / f"quotetrail_{version}_{architecture}.deb"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        _lay_out(folder, root)
        files = [path for path in root.rglob("*") if path.is_file() and not path.is_symlink()]
        (root / "DEBIAN").mkdir()
        control = _CONTROL.format(
            version=version,
            architecture=architecture,
            kibibytes=sum(file.stat().st_size for file in files) // 1024,
            libraries=_system_libraries(files, Path(scratch)),
            font=FONT_PACKAGE,
        )
        (root / "DEBIAN/control").write_text(control)
        _output("chmod", "-R", "u+w,go-w,a+rX", root)  # Whatever the builder's umask.
        _output("dpkg-deb", "--root-owner-group", "--build", root, package)
    return package


def _lay_out(folder: Path, root: Path) -> None:
    shutil.copytree(folder, root / "opt/quotetrail", symlinks=True)
    for place, file in _SHARED_FILES.items():
        shutil.copy(file, _made(root / "usr/share" / place))
    shutil.copy(folder / NOTICES, _made(root / "usr/share/doc/quotetrail") / "copyright")
    (_made(root / "usr/bin") / "quotetrail").symlink_to("/opt/quotetrail/quotetrail")


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True)
    return folder


def _system_libraries(files: list[Path], scratch: Path) -> str:
    """The packages that the binaries link to. This fails if one needs a library that was left out."""
    binaries = [file for file in files if _is_elf(file)]
    bundled = {f"-l{binary.parent}" for binary in binaries}
    (_made(scratch / "debian") / "control").touch()  # The tool insists on one.
    found = _output(
        "dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *bundled, *binaries, cwd=scratch
    )
    return found.removeprefix("shlibs:Depends=")


def _is_elf(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(4) == b"\x7fELF"


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True).strip()
