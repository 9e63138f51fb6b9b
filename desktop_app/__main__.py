"""The entry point: the window, or one of the commands."""

import atexit
import gc
import sys

_OBJECTS_PER_COLLECTION = 50_000
"""At Python's 700, a short command would spend a twentieth of its time looking for garbage."""


def main() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    # httpx loads its own command line, with rich and click, wherever those happen to be installed.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    gc.disable()  # Imports make no garbage.
    arguments = sys.argv[1:]
    if arguments in ([], ["demo"]):
        from desktop_app.ui.app import run_window  # The window collects its own garbage.

        return run_window(demo=bool(arguments))
    return _run_command(arguments)


def _run_command(arguments: list[str]) -> int:
    from desktop_app.system.late_tls import load_asyncio_without_tls

    load_asyncio_without_tls()
    from desktop_app.cli.main import run_command
    from desktop_app.cli.terminal import note
    from desktop_app.system.crashes import take_crash_news, tracing_crashes
    from desktop_app.system.folders import data_folder

    gc.freeze()  # No collection need look at all these modules.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Nor need the last, just before the process ends, look at anything.
    gc.enable()
    if news := take_crash_news(data_folder()):
        note(news)
    with tracing_crashes(data_folder()):
        return run_command(arguments)


if __name__ == "__main__":
    sys.exit(main())
