"""Writing that survives a power cut, and what to say when the disk will take no more."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from modeling.errors import InputError

RESERVE = 2**20  # bytes
FULL = (
    "The disk is full, so this could not be saved. Everything saved before is safe. Free some "
    "space on the computer that runs CROM3TOP, then try again."
)
FAILING = (
    "The disk could not be used: it may be full or failing, so this was not saved. Check the "
    "computer that runs CROM3TOP, then try again."
)


class DiskError(InputError):
    """The disk refused, through no fault in what was given."""


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except DiskError:
        raise
    except Exception as error:
        if message := _message(error) or _message(error.__cause__):
            raise DiskError(message) from error
        raise


def _message(error: BaseException | None) -> str | None:
    if isinstance(error, sqlite3.OperationalError):
        code = error.sqlite_errorcode & 0xFF  # without the detail
        return {sqlite3.SQLITE_FULL: FULL, sqlite3.SQLITE_IOERR: FAILING}.get(code)
    if isinstance(error, shutil.Error):  # which keeps only its causes' words
        return FULL if os.strerror(errno.ENOSPC) in str(error) else None
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return FULL
        if error.errno in (errno.EIO, errno.EROFS):
            return FAILING
    return None


def sync(*folders: Path) -> None:
    """A new name is on disk only once its folder is. Windows neither needs nor allows this."""
    for folder in folders if os.name == "posix" else ():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def mind_reserve(path: Path) -> None:
    """Hold some space while there is plenty, and give it to the database when there is none.

    Even reading the database needs a little, and so does deleting a project to free more.
    """
    free = shutil.disk_usage(path.parent).free
    if free < RESERVE:
        with suppress(OSError):
            path.unlink()
    elif free > 4 * RESERVE:
        top_up_reserve(path)


def top_up_reserve(path: Path) -> None:
    """As far as the disk allows, with bytes that no file system can compress."""
    with suppress(OSError), path.open("ab") as file:
        file.write(os.urandom(max(0, RESERVE - file.tell())))
