"""Where the shipped data and the user's cache are."""

import os
from pathlib import Path


def data_folder() -> Path:
    """The read-only policies, rule cards and studies: inside the package when installed, else beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / "data" if (package / "data").is_dir() else package.parent / "data"


def cache_folder() -> Path:
    """The folder for what can be made again, such as compiled code. It may not exist yet."""
    if chosen := os.environ.get("KNOCKLAB_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("knock-lab", appauthor=False)
