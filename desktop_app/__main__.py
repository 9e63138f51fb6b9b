"""The entry point: the window, or one of the commands."""

import gc
import sys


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
    from desktop_app.cli.main import run_command
    from desktop_app.cli.terminal import note
    from desktop_app.system.crashes import take_crash_news, tracing_crashes
    from desktop_app.system.files import data_folder

    gc.freeze()  # No collection need look at all these modules, not even the one at exit.
    gc.enable()
    if news := take_crash_news(data_folder()):
        note(news)
    with tracing_crashes(data_folder()):
        return run_command(arguments)


if __name__ == "__main__":
    sys.exit(main())
