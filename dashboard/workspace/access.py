"""Who is asking, and what each role allows. `Workspace._admit` gives the roles out."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from dashboard.workspace.errors import AccessError

SIGN_IN = "sign in"

Role = Literal["owner", "editor", "viewer", "link", "demo"]
Right = Literal["take", "edit", "own"]
"""Beyond reading: to take the project's files away, to change it, and to share or delete it."""

RIGHTS: dict[Role, tuple[Right, ...]] = {
    "owner": ("take", "edit", "own"),
    "editor": ("take", "edit"),
    "viewer": ("take",),
    "link": (),
    "demo": ("take",),
}
REFUSALS: dict[Role, str] = {
    "editor": "Only the project's owner can do this.",
    "viewer": "You can view this project but not change it. Ask its owner, or edit a copy.",
    "link": "A shared link cannot change the project, copy it or fetch its files. Ask its owner.",
    "demo": "A demo cannot be changed. Choose “Edit a copy” first.",
}


@dataclass(frozen=True)
class Visit:
    """What a browser brings with a request, besides its user."""

    links: Collection[str] = ()  # tokens of the read-only links that it has followed
    seen: int | None = None  # the revision that its page was drawn from
    on_conflict: Callable[[], None] = lambda: None  # called when that page proves out of date


def require(role: Role, right: Right) -> None:
    if right not in RIGHTS[role]:
        raise AccessError(REFUSALS[role])


def require_signed_in(user: str | None) -> None:
    if user is None:
        raise AccessError(f"To work with your own data or run a job, {SIGN_IN}.")
