"""Adding, renaming and removing a project's studies. `Contents.parts` gives each one alone."""

from pathlib import Path

from dashboard.workspace import uploads
from dashboard.workspace.contents import Contents, DataFile
from dashboard.workspace.store import safe_name
from modeling import InputError


def with_study(contents: Contents, name: str) -> Contents:
    """With one more study, as yet empty."""
    return contents.of_parts(contents.parts() | {_free(contents, name): Contents()})


def renamed(contents: Contents, old: str, new: str) -> Contents:
    contents.part(old)
    new = old if new == old else _free(contents, new, but=old)
    return contents.of_parts({new if n == old else n: p for n, p in contents.parts().items()})


def without_study(contents: Contents, name: str) -> Contents:
    kept = {other: part for other, part in contents.parts().items() if other != name}
    if not kept:
        raise InputError("A project needs one study. Remove its files instead.")
    return contents.of_parts(kept)


def with_upload(
    folder: Path, contents: Contents, study: str | None, new: tuple[DataFile, ...], zipped: str
) -> Contents:
    """The files go to `study`, unless they are a whole study from a zip called `zipped`."""
    name = contents.part(study).study_name
    if zipped and any(file.kind == "samples" for file in new):
        contents, name = _place_for(contents, name, new, zipped)
    tables = {file.key for file in new if file.kind == "layer"}
    for file in contents.of_kind("layer"):
        if file.key in tables and file.study not in ("", name):
            raise InputError(
                f"The study “{file.study}” already has this table, as {file.name}. The same "
                "subjects in two studies would make the model look better than it is."
            )
    return contents.with_part(name, uploads.with_files(folder, contents.part(name), new))


def _place_for(
    contents: Contents, shown: str, new: tuple[DataFile, ...], zipped: str
) -> tuple[Contents, str]:
    """A zip updates the study that has its name or one of its tables; else it is a new one."""
    keys = {file.key for file in new}
    for name, part in contents.parts().items():
        if name.casefold() == zipped.casefold() or keys & {f.key for f in part.of_kind("layer")}:
            return contents, name
    if contents.part(shown).of_kind("samples"):
        return with_study(contents, zipped), study_name(zipped)
    if contents.studies:
        return contents, shown
    return renamed(contents, shown, zipped), study_name(zipped)


def study_name(text: str | None) -> str:
    """Without brackets, since the name may stand in brackets after a host's."""
    words = (text or "").replace("(", " ").replace(")", " ").split()
    if not words:
        raise InputError("Give the study a name, such as “Mice 2024”.")
    return safe_name(" ".join(words)[:60])


def _free(contents: Contents, text: str, but: str = "") -> str:
    name = study_name(text)
    if name.casefold() in {other.casefold() for other in contents.parts() if other != but}:
        raise InputError(f"There is already a study called “{name}”. Choose another name.")
    return name
