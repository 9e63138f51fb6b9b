"""Where Quotetrail keeps its files."""

import os
from pathlib import Path


def chosen_folder() -> Path | None:
    """Return the one folder that the user wants everything in, if they have named one."""
    return Path(chosen).expanduser() if (chosen := os.environ.get("QUOTETRAIL_HOME")) else None


def data_folder() -> Path:
    """Return the folder for library, settings and logs."""
    if folder := chosen_folder():
        return folder
    import platformdirs

    return platformdirs.user_data_path("quotetrail", appauthor=False)
