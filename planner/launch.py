"""Settings for the start of a process. The command takes them; a program that imports us does not."""

import os

_QUICKER = {
    # numpy would start a spinning thread for each core, and nothing here multiplies matrices.
    "OPENBLAS_NUM_THREADS": "1",
    # pydantic would read the metadata of every installed package to look for plugins.
    "PYDANTIC_DISABLE_PLUGINS": "__all__",
}
ADDED_TO_ENVIRONMENT: set[str] = set()
"""The variables that the user did not set, and that their own programs should not be given."""
UNCOUNTED_LAUNCH: list[bool] = []
"""Has an item until a time limit has taken it. Here, so that `--help` need not load the time limits."""


def count_launch() -> None:
    """Have the first time limit of this process cover its start too."""
    UNCOUNTED_LAUNCH[:] = [True]


def quicken_libraries() -> None:
    for name in _QUICKER.keys() - os.environ.keys():
        os.environ[name] = _QUICKER[name]
        ADDED_TO_ENVIRONMENT.add(name)
