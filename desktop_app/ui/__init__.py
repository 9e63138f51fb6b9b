"""The window: the only importer of PySide6 and qasync."""

import builtins

import PySide6.QtCore  # noqa: F401

# For `from __feature__ import …`, which we do not use, PySide has just hooked `import` to read the source of
# every module and keep it in memory. That costs 10 MB, and slows each import.
builtins.__import__ = vars(builtins)["__orig_import__"]
