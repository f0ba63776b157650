"""Everything a project holds, as one JSON document that names its files."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationInfo, field_validator

from modeling.analysis.tolerance import Rule
from modeling.errors import InputError
from modeling.study.preparation import Preparation

FORMAT = 1

FileKind = Literal["samples", "layer", "network", "orthologs", "annotation", "gene_sets", "unused"]
JobKind = Literal["modules", "fit", "learn", "evaluate", "panel"]
# Strict, because an imported project chooses these and they become paths.
Key = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
FileName = Annotated[str, Field(pattern=r"^[^./\\:\x00][^/\\:\x00]*$", max_length=200)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        """A checked copy with these fields changed."""
        return self.model_validate(dict(self) | changes)


class StoredFile(Record):
    """A file that never changes, kept at `KEY/NAME` in the project's folder."""

    key: Key
    name: FileName

    def within(self, folder: Path) -> Path:
        return folder / self.key / self.name


class DataFile(StoredFile):
    """An uploaded file, and what it is taken to be."""

    kind: FileKind
    layer: str = ""
    simulated: bool = False
    study: str = ""  # its name, in a project of several
    worksheet: str = ""  # of a workbook with several, each of which is a DataFile
    problem: str = ""  # why a worksheet was not put to use

    @property
    def label(self) -> str:
        """What tells it from the study's other files."""
        return f"{self.name} › {self.worksheet}" if self.worksheet else self.name

    @property
    def content(self) -> str:
        """The same only for the same cells."""
        return self.key + self.worksheet


class Result(StoredFile):
    """What a job made, with a digest of each input it was made from."""

    made_from: dict[str, str]


class CellEdit(Record):
    """New text for a cell of the sample sheet. With no row, a new column."""

    sheet: str  # the `content` of its file; empty for the sheet that tables carry
    row: str  # its number in the file, or its sample id in a carried sheet
    column: str
    text: str


class Outcomes(Record):
    """How one study's sample sheet is read, and where its outcomes come from."""

    roles: tuple[tuple[str, str], ...] = ()  # a standard column, and its heading or "" for none
    cells: tuple[CellEdit, ...] = ()
    left_out: tuple[str, ...] = ()  # sample ids
    tolerant: str | None = None  # the label that means tolerant
    derived: Rule | None = None  # outcomes from health and load, in place of the sheet's

    def outcomes(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Outcomes.model_fields}


class Settings(Outcomes):
    target_host: str | None = None  # None: humans, or else the first host
    structure: Literal["b0", "b1", "b2", "b3"] = "b3"
    modules: int | None = Field(default=None, ge=1)  # None: chosen from the data
    clinical: tuple[str, ...] = ()  # columns of the sample sheet that count as evidence
    use_time: bool = True
    learn_from_prior: bool = True  # whether learning edges starts from the network
    preparation: Preparation = Preparation()
    held_out: str | None = None  # the column that an evaluation holds out by; None: the usual
    panel_layer: str | None = None  # None: a panel may draw on every layer

    @field_validator("clinical")
    @classmethod
    def _without_outcome(cls, columns: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        """As evidence, the outcome's own column would give every answer away."""
        outcome = ("outcome", dict(info.data.get("roles", ())).get("outcome"))
        return tuple(name for name in columns if name not in outcome)


class Edit(Record):
    """One change to the network or the modules. `source` and `target` are molecule ids.

    "add" also changes an edge that exists, and "reject" turns down a suggestion. "move" puts
    `source` in the module of `target`, and "name" calls the module of `source` by `text`.
    "merge" and "replace" bring in the edges of `file`.
    """

    action: Literal["add", "remove", "reverse", "reject", "move", "name", "merge", "replace"]
    source: str = ""
    target: str = ""
    sign: Literal[-1, 0, 1] = 0
    lag: Literal[0, 1] = 0
    confidence: float = Field(default=1, ge=0, le=1)
    directed: bool = True
    text: str = ""
    file: StoredFile | None = None
    joined: bool = False  # undone and redone with the edit before it
    by: str = ""  # the user who made it


class Contents(Record):
    format: int = FORMAT
    about: str = ""
    files: tuple[DataFile, ...] = ()
    settings: Settings = Settings()
    study_name: str = "Study 1"  # of a lone study; it shows once there is another
    studies: dict[str, Outcomes] = {}  # by name, if there are several; a lone one's are in settings
    edits: tuple[Edit, ...] = ()
    undone: tuple[Edit, ...] = ()  # what Redo would bring back, in order
    scenarios: dict[str, dict[str, str]] = {}  # name -> the Knockouts page's query
    positions: dict[str, dict[str, tuple[FiniteFloat, FiniteFloat]]] = {}  # view -> node -> x, y
    results: dict[JobKind, Result] = {}
    history: dict[str, dict[str, int]] = {}  # area -> user -> the revision of her last change

    @property
    def revision(self) -> int:
        return max((at for area in self.history.values() for at in area.values()), default=0)

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        document = json.loads(text)
        require_known_format(document["format"], FORMAT, "This project")
        return cls.model_validate(document)

    def parts(self) -> dict[str, Self]:
        """Each study by name, as the contents of a project that has no other."""
        return {
            name: self.but(
                study_name=name,
                studies={},
                files=[file.but(study="") for file in self.files if file.study == name],
                settings=self.settings.but(**own.outcomes()),
            )
            for name, own in self.studies.items()
        } or {self.study_name: self}

    def part(self, name: str | None) -> Self:
        """One study; with no name, the first."""
        parts = self.parts()
        if name and name not in parts:
            raise InputError(f"The study “{name}” is no longer in this project.")
        return parts[name or next(iter(parts))]

    def of_parts(self, parts: "dict[str, Any]") -> Self:
        """With these studies' files and outcomes in place of its own."""
        (name, first), *others = parts.items()
        if not others:
            settings = self.settings.but(**first.settings.outcomes())
            return self.but(study_name=name, studies={}, files=first.files, settings=settings)
        return self.but(
            studies={name: Outcomes(**part.settings.outcomes()) for name, part in parts.items()},
            files=[file.but(study=name) for name, part in parts.items() for file in part.files],
            settings=self.settings.but(**Outcomes().outcomes()),
        )

    def with_part(self, name: str, part: Self) -> Self:
        if not self.studies:
            return part
        whole = self.of_parts(self.parts() | {name: part}).but(about=part.about)
        if name != next(iter(self.studies)):
            return whole
        # Layers take the first study's names, and edits and transforms follow one that is renamed.
        settings = whole.settings.but(preparation=part.settings.preparation)
        return whole.but(edits=part.edits, settings=settings)

    def of_kind(self, kind: FileKind) -> tuple[DataFile, ...]:
        return tuple(file for file in self.files if file.kind == kind)

    def file(self, label: str) -> DataFile:
        for file in self.files:
            if file.label == label:
                return file
        raise InputError(f"{label} is no longer in this project.")

    def stored(self) -> list[StoredFile]:
        imported = [edit.file for edit in (*self.edits, *self.undone) if edit.file]
        return [*self.files, *self.results.values(), *imported]

    def anonymous(self) -> Self:
        """Without who did what, for a copy or an export."""
        edits, undone = ([edit.but(by="") for edit in one] for one in (self.edits, self.undone))
        return self.but(history={}, edits=edits, undone=undone)

    def edits_of(self, *actions: str) -> tuple[Edit, ...]:
        return tuple(edit for edit in self.edits if edit.action in actions)

    def inputs(self, kind: JobKind) -> dict[str, str]:
        """A digest of each thing that a job of this kind depends on, by its name on screen.

        Defaults are left out, so that a release which adds a setting outdates no stored result.
        A new setting must likewise count only when it is not at its default.
        """
        settings = self.settings
        tables = [file.content for file in self.of_kind("samples")]
        tables += sorted(f"{file.layer}:{file.content}" for file in self.of_kind("layer"))
        tables += ["without health"] * bool(settings.derived)
        tables += [file.content for file in self.of_kind("orthologs") + self.of_kind("annotation")]
        roles, preparation = dict(settings.roles), settings.preparation
        chosen = settings.model_dump(exclude_defaults=True)
        cells = sorted(map(_digest, chosen.get("cells", ())))
        outcome = [roles.pop("outcome", None), settings.tolerant, chosen.get("derived")]
        inputs: dict[str, object] = {
            "data": [tables, roles, cells, settings.left_out],
            "preparation": chosen.get("preparation", {}),
            "number of modules": settings.modules,
        }
        if kind != "modules" or "outcome" in preparation.subset | preparation.controls:
            inputs["outcome"] = outcome
        if kind == "evaluate":
            inputs["column to hold out"] = settings.held_out
        if kind == "panel":
            inputs["layer"] = settings.panel_layer
        if kind in ("fit", "evaluate", "panel"):
            edits = self.edits_of("add", "remove", "reverse", "move", "merge", "replace")
            networks = [file.content for file in self.of_kind("network")]
            made = [edit.model_dump(exclude={"by"}, exclude_defaults=True) for edit in edits]
            inputs |= {
                "network": [networks, made],
                "settings": [settings.structure, sorted(settings.clinical), settings.use_time],
            }
            if settings.target_host:
                inputs["settings"] = [inputs["settings"], settings.target_host]
        if self.studies:
            parts = {name: part.inputs("learn") for name, part in self.parts().items()}
            for what in inputs.keys() & {"data", "outcome"}:
                inputs[what] = [[name, part[what]] for name, part in parts.items()]
        return {name: _digest(value) for name, value in inputs.items()}


def require_known_format(found: int, newest: int, subject: str) -> None:
    if found > newest:
        raise InputError(
            f"{subject} was saved by a newer CROM3TOP (format {found}; this one reads up to "
            f"{newest}). Update CROM3TOP to open it. Nothing was changed."
        )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
