"""Conversations with their page copies in one zip file, to be imported on another machine."""

from desktop_app.formats.bundle.layout import MOST_BYTES, Bundle
from desktop_app.formats.bundle.reading import read_bundle
from desktop_app.formats.bundle.writing import write_bundle

__all__ = ["MOST_BYTES", "Bundle", "read_bundle", "write_bundle"]
