"""The entry point: the window, or one of the commands."""

import gc
import sys
from collections.abc import Callable


def main() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    # httpx loads its own command line, with rich and click, wherever those happen to be installed.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    arguments = sys.argv[1:]
    if arguments in ([], ["demo"]):
        gc.disable()  # Imports make no garbage, and the window collects its own.
        from desktop_app.ui.app import run_window

        return run_window(demo=bool(arguments))
    from desktop_app.cli.main import run_command

    return run_command(arguments, _pdf_renderer)


def _pdf_renderer() -> Callable[[str], bytes]:
    from desktop_app.ui.pdf_export import prepare_headless, render_pdf

    prepare_headless()
    return render_pdf


if __name__ == "__main__":
    sys.exit(main())
