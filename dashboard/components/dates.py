"""When something was done, in words."""

from datetime import datetime


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%d %b %Y, %H:%M}".lstrip("0")
