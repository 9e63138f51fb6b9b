"""PyInstaller's recipe. `build.py` runs it in an environment that holds the installed project."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

from desktop_app import __version__
from desktop_app.system.bundled import resource

# Qt's hooks collect every plugin, and with them libraries for QML, networking and OpenGL scenes.
QT_LIBRARY = re.compile(r"Qt6(\w+)\.(?:so|dll)")
USED_QT_LIBRARIES = {"Core", "DBus", "Gui", "Svg", "WaylandClient", "Widgets", "XcbQpa"}
USED_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|wayland-generic|offscreen|windows|cocoa)\."
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdgdesktopportal"
    r"|wayland-shell-integration/libxdg-shell|wayland-decoration-client/"
    r"|iconengines/|imageformats/(lib)?qsvg|styles/"
)


def is_used(destination):
    path = Path(destination).as_posix()
    if "PySide6" in path and "/plugins/" in path:
        return bool(USED_QT_PLUGINS.search(path))
    if library := QT_LIBRARY.search(path):
        return library[1] in USED_QT_LIBRARIES
    return not ("PySide6" in path and "/translations/" in path)


def native_icon(extension):
    from PySide6.QtGui import QImage

    path = str(Path(workpath, f"quotetrail.{extension}"))
    QImage(str(resource("icons", "quotetrail.svg"))).save(path)
    return path


analysis = Analysis(
    [str(Path(SPECPATH, "frozen_main.py"))],
    datas=[(str(resource()), "desktop_app/_resources")],
    hiddenimports=collect_submodules("desktop_app"),  # Commands and exporters are imported by name.
    excludes=["PySide6.QtNetwork", "PySide6.QtDBus", "tkinter", "readline", "setuptools", "pkg_resources"],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries()  # The system keeps these patched, and the .deb depends on them.
binaries = [entry for entry in analysis.binaries if is_used(entry[0])]
datas = [entry for entry in analysis.datas if is_used(entry[0])]
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


programs = [program("quotetrail")]
if sys.platform != "linux":
    # There, a program either has a console or never has one: the commands need it, the window must not.
    icon = native_icon("icns" if sys.platform == "darwin" else "ico")
    programs.insert(0, program("Quotetrail Desktop", console=False, icon=icon))
folder = COLLECT(*programs, binaries, datas, name="quotetrail", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Quotetrail.app",
        icon=icon,
        version=__version__,
        bundle_identifier="app.quotetrail.Quotetrail",
        info_plist={"CFBundleExecutable": "Quotetrail Desktop", "LSBackgroundOnly": False},
    )
