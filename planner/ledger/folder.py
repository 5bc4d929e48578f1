"""Where the state folder is, and how files get into it whole or not at all."""

import contextlib
import os
import secrets
from pathlib import Path

from planner.errors import BadInput
from planner.model.fence import within_reach

FOLDER = ".planner"
Location = str | os.PathLike[str]


def find_state(state: Location | None = None, commitments: Location | None = None) -> Path:
    """The state folder, which need not exist yet: the first write makes it."""
    if chosen := state or os.environ.get("PLANNER_STATE"):
        folder = Path(chosen).expanduser().resolve()
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{chosen} is a file. The state is kept in a folder; name one")
        return folder
    working = Path.cwd().resolve()
    start = Path(commitments).resolve().parent if commitments else working
    for above in (start, *start.parents):
        if (above / FOLDER).is_dir():
            return within_reach(above / FOLDER)
    return (working if start.is_relative_to(working) else start) / FOLDER


def both_ways(path: Location, folder: Path) -> list[str]:
    """From the state folder, so that a project can move, and in full, so that its state alone can."""
    path = Path(path).resolve()
    return [os.path.relpath(path, folder), str(path)] if path.drive == folder.drive else [str(path)]


def sync_folder(folder: Path) -> None:
    """Make the names in a folder survive a power cut. Windows has no way to ask for that."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_synced(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that no reader and no crash sees half of it."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        write_synced(draft, content)
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)
