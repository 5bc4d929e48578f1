"""The real clock and the local user: all that the ledger takes from its surroundings."""

import getpass
import os
from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)


def local_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid {os.getuid()}"
