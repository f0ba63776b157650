"""A log that says where a fault happened, and never with what.

Error messages quote users' values and libraries quote addresses, which may hold tokens. So a line
is made of places in the code and kinds of error, and no message is written at all.
"""

import logging
import os
import sys
import threading
import traceback
import warnings


class PlacesOnly(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        place = f"{record.pathname}, line {record.lineno}"
        lines = [f"{self.formatTime(record)} {record.levelname} from {place}"]
        error, seen = record.exc_info[1] if record.exc_info else None, set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines.append(f"{_kind(error)} at\n{''.join(traceback.format_tb(error.__traceback__))}")
            error = error.__cause__ or error.__context__
        return "\n".join(lines)


def keep_data_out_of_logs() -> None:
    """For the whole process: logging, warnings and uncaught errors."""
    handler = logging.StreamHandler()
    handler.setFormatter(PlacesOnly())
    logging.basicConfig(handlers=[handler], force=True)
    warnings.formatwarning = lambda message, category, filename, lineno, line=None: (
        f"{category.__name__} from {filename}, line {lineno}\n"
    )
    sys.excepthook = lambda _kind, error, _trace: logging.critical("Uncaught", exc_info=error)
    threading.excepthook = lambda raised: logging.critical("Uncaught", exc_info=raised.exc_value)


def _kind(error: BaseException) -> str:
    """With the system's own words for a full disk and the like."""
    name = type(error).__name__
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{name} ({os.strerror(error.errno)})"
    return f"{name} {getattr(error, 'sqlite_errorname', '')}".strip()
