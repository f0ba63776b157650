"""Keeping a page that is out of date from overwriting what another person has done.

Each person's change raises the project's revision, and is noted under the areas that it touches.
A page carries the revision that it was drawn from. Its change is refused if someone else has
since touched one of the same areas. What a job saves, and where nodes sit, belong to no area.
"""

from dashboard.workspace.contents import Contents, Outcomes

DATA_SETTINGS = {*Outcomes.model_fields, "preparation"}


def stamped(before: Contents, after: Contents, user: str) -> Contents:
    """`after`, with a note that `user` made it."""
    revision = {user: before.revision + 1}
    notes = {area: before.history.get(area, {}) | revision for area in _touched(before, after)}
    return after.but(history=before.history | notes)


def clash(before: Contents, after: Contents, user: str, seen: int) -> tuple[str, str] | None:
    """The last other person to touch what this change touches since `seen`, and the area."""
    unseen = [
        (revision, other, area)
        for area in _touched(before, after)
        for other, revision in before.history.get(area, {}).items()
        if other != user and revision > seen
    ]
    return max(unseen)[1:] if unseen else None


def _touched(before: Contents, after: Contents) -> list[str]:
    old, new = _areas(before), _areas(after)
    return [area for area in old if old[area] != new[area]]


def _areas(contents: Contents) -> dict[str, object]:
    """By their names on screen. The data is one area, as a cell's row depends on its file."""
    settings = dict(contents.settings)
    reading = [settings.pop(name) for name in sorted(DATA_SETTINGS)]
    return {
        "data": [contents.files, contents.study_name, list(contents.studies.items()), reading],
        "network": [contents.edits, contents.undone],
        "settings": settings,
        "scenarios": contents.scenarios,
    }
