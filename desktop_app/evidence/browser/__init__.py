"""Loads pages in the user's installed Chrome, Edge or Chromium, behind a guard.

`driver` is the way in. Only `launch` and `visit` import Playwright, on the browser's own thread.
"""
