"""One project, as it was when it was opened, for one user."""

import copy
import sqlite3
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Any, Literal, get_args

import pandas as pd

from dashboard.workspace import (
    archive,
    editing,
    hosts,
    module_edits,
    network,
    refitting,
    sheet_editing,
    sources,
    studies,
    uploads,
)
from dashboard.workspace.contents import Contents, DataFile, Edit, FileKind, JobKind, Settings
from dashboard.workspace.errors import AccessError
from dashboard.workspace.jobs import Job, Jobs
from dashboard.workspace.preparing import Plan
from dashboard.workspace.store import Store
from modeling import InputError, Model, load_model, load_modules
from modeling.analysis.tolerance import Rule, has_measures
from modeling.evaluation.result import Evaluation, load_evaluation
from modeling.learning.modules import Modules
from modeling.study import Study
from modeling.study.preparation import Preparation
from modeling.study.times import read_times

StepState = Literal["todo", "running", "done", "stale"]

# A stored file never changes, so its path is a safe key.
_model = lru_cache(maxsize=4)(load_model)
_modules = lru_cache(maxsize=4)(load_modules)
_evaluation = lru_cache(maxsize=4)(load_evaluation)
_READERS: dict[JobKind, Callable[[Path], object]] = {
    "fit": _model,
    "modules": _modules,
    "evaluate": _evaluation,
}


class Project:
    """Get one from `Workspace.open`, afresh for each request."""

    def __init__(self, store: Store, jobs: Jobs, row: sqlite3.Row, can_edit: bool) -> None:
        self._store, self._jobs, self._document = store, jobs, row["contents"]
        self.id: str = row["id"]
        self.name: str = row["name"]
        self.changed: float = row["changed"]
        self.demo: bool = row["owner"] is None
        self.can_edit = can_edit
        self.folder = store.folder(self.id)
        self.study_name: str | None = None  # set by `part`

    @cached_property
    def contents(self) -> Contents:
        return Contents.parse(self._document)

    @property
    def settings(self) -> Settings:
        return self.contents.settings

    @property
    def simulated(self) -> bool:
        return any(file.simulated for file in self.contents.files)

    @property
    def studies(self) -> list[str]:
        """Their names, if there are several."""
        return list(self.contents.studies)

    def part(self, name: str | None) -> "Project":
        """One study as if it were the whole project, for reading and changing its data."""
        if not self.studies:
            return self
        part = copy.copy(self)
        part.contents = self.contents.part(name)
        part.study_name = part.contents.study_name
        return part

    # Reading. What these return is cached and shared: never change it in place.

    def study(self) -> Study:
        """The samples that are fitted: joined, and cut as the preparation says."""
        return self.plan().prepared

    def plan(self) -> Plan:
        return sources.plan_of(self.folder, self.contents)

    def study_as_read(self) -> Study:
        """A lone study or a `part`, before its species are joined."""
        return sources.study_as_read(self.folder, self.contents)

    def hosts(self) -> list[str]:
        return [] if self.data_problem() else hosts.hosts_of(self.study())

    def target_host(self) -> str | None:
        """Whom the next fit is for, if there are several hosts."""
        return hosts.target_of(self.study(), self.settings.target_host)

    def read(self, file: DataFile) -> pd.DataFrame:
        return sources.read(self.folder, self.contents, file)

    def data_problem(self) -> str | None:
        """What keeps the data from being fitted, if anything does."""
        return sources.problem_with(self.folder, self.contents)

    def has_health_and_load(self) -> bool:
        if self.studies:
            return any(self.part(name).has_health_and_load() for name in self.studies)
        try:
            return has_measures(self.study_as_read())
        except InputError:
            return False

    def time_problem(self) -> str | None:
        """Why the sheet's times cannot be read, if they cannot."""
        try:
            for name in self.studies or [""]:
                study = self.part(name).study_as_read()
                for host in hosts.hosts_of(study) or [""]:  # each may keep its own clock
                    read_times(hosts.of_host(study, host))
        except InputError as error:
            return str(error).replace("(--static)", "(on the Model page)")
        return None

    def has_time(self) -> bool:
        """Whether the model follows time; until there is one, whether the next fit could."""
        if self.state("fit") == "done":
            return self.model().has_time
        if self.data_problem() or self.time_problem():
            return False
        wanted = self.settings.use_time and self.settings.structure == "b3"
        target = hosts.of_host(self.study(), self.target_host())
        return wanted and target.column("time").nunique() > 1

    def network(self) -> network.Network:
        return network.network_of(self.folder, self.contents)

    def model(self) -> Model:
        """The fitted model, but never one that is out of date."""
        if "fit" not in self.contents.results or self.changes("fit"):
            raise InputError("The model is missing or out of date. Fit it on the Model page.")
        if self.unreadable("fit"):
            raise InputError("The saved model cannot be read. Fit it again on the Model page.")
        saved = _model(self._result("fit"))
        return refitting.current(saved, self.folder, self.contents, self.calibration_due())

    def calibration_due(self) -> bool:
        """Whether the network or modules were edited after the fit, and nothing else was."""
        return self._differences("fit") == ["network"] and not self.network().refusal

    def modules(self) -> Modules | None:
        """The fit's `Modules`, else those discovered apart; None unless they suit today's data."""
        for kind in ("fit", "modules"):
            result = self.contents.results.get(kind)
            wanted = self.contents.inputs("modules").items()
            if result and wanted <= result.made_from.items() and not self.unreadable(kind):
                if kind == "fit" and not self.changes(kind):
                    return self.model().modules
                path = self._result(kind)
                found = _model(path).modules if kind == "fit" else _modules(path)
                return module_edits.named(
                    found,
                    self.contents.edits_of("name"),
                    tuple(self.hosts()),
                    sources.gene_sets_of(self.folder, self.contents),
                )
        return None

    def evaluation(self) -> Evaluation | None:
        """The last evaluation, but never one that is out of date."""
        return _evaluation(self._result("evaluate")) if self.state("evaluate") == "done" else None

    def unreadable(self, kind: JobKind) -> bool:
        """Whether a result's file is damaged, gone, or in another release's format."""
        try:
            if kind in self.contents.results and kind in _READERS:
                _READERS[kind](self._result(kind))
        except (InputError, OSError):
            return True
        return False

    def export(self, file: IO[bytes]) -> None:
        archive.pack(file, self._store, self.id, self.name, self.contents)

    def _result(self, kind: JobKind) -> Path:
        return self._store.path(self.id, self.contents.results[kind])

    # Jobs

    @cached_property
    def _latest(self) -> dict[JobKind, Job | None]:
        """Read once, so that all parts of a page agree on what is running."""
        latest = {kind: self._jobs.latest(self.id, kind) for kind in get_args(JobKind)}
        # A job saves its result and then ends, so contents read after it are never behind.
        self.contents = self._store.contents(self.id)
        return latest

    def job(self, kind: JobKind) -> Job | None:
        return self._latest[kind]

    def running(self) -> list[JobKind]:
        return [kind for kind, job in self._latest.items() if job and job.running]

    def state(self, kind: JobKind) -> StepState:
        if kind in self.running():
            return "running"
        if kind not in self.contents.results:
            return "todo"
        return "stale" if self.changes(kind) or self.unreadable(kind) else "done"

    def why_stale(self) -> str:
        if changed := " and the ".join(self.changes("fit")):
            return f"The {changed} changed after the last fit, so its answers no longer apply."
        return "The saved model cannot be read: it is damaged, or from another release."

    def changes(self, kind: JobKind) -> list[str]:
        """What has changed since this result was made: "data", "network", "settings" and so on.

        Edits to the network alone do not count: `model` follows them by itself.
        """
        return [] if kind == "fit" and self.calibration_due() else self._differences(kind)

    def _differences(self, kind: JobKind) -> list[str]:
        result, now = self.contents.results.get(kind), self.contents.inputs(kind)
        return [name for name in now if result and result.made_from.get(name) != now[name]]

    def start(self, kind: JobKind) -> None:
        self.require_edit()
        self._jobs.start(self.id, kind)
        vars(self).pop("_latest", None)

    def start_evaluation(self, held_out: str | None) -> None:
        """A demo's is made once, as it stands, for the first visitor who asks."""
        if not self.demo:
            self.update_settings(held_out=held_out)
        elif self.running() or (self.state("evaluate") == "done"):
            return
        self._jobs.start(self.id, "evaluate", in_turn=self.demo)
        vars(self).pop("_latest", None)

    def cancel(self, kind: JobKind) -> None:
        self.require_edit()
        self._jobs.cancel(self.id, kind)
        vars(self).pop("_latest", None)

    # Changing

    def require_edit(self) -> None:
        if not self.can_edit:
            raise AccessError("A demo cannot be changed. Choose “Edit a copy” first.")

    def rename(self, name: str) -> None:
        self.require_edit()
        self.name = project_name(name)
        self._store.run("UPDATE projects SET name = ? WHERE id = ?", self.name, self.id)

    def delete(self) -> None:
        self.require_edit()
        self._store.delete(self.id)

    def update_settings(self, **changes: Any) -> None:
        self._change(lambda now: now.but(settings=now.settings.but(**changes)))

    def choose_outcome(self, column: str | None, tolerant: str | None) -> None:
        """Say which column is the outcome, and which of its labels means tolerant."""
        self._change(lambda now: sheet_editing.with_outcome(self.folder, now, column, tolerant))

    def derive_outcomes(self, rule: Rule | None) -> None:
        """Take outcomes from health and load in place of the sheet's; None undoes it."""
        self._change(
            lambda now: sources.check(self.folder, now.but(settings=now.settings.but(derived=rule)))
        )

    def choose_role(self, role: str, heading: str | None) -> None:
        """Say which column of the sheet is the subject, the time and so on; None for none."""
        self._change(lambda now: sheet_editing.with_role(self.folder, now, role, heading))

    def edit_sheet(self, *cells: tuple[str, str, str]) -> None:
        """Each is a row and a column of `sources.typed_sheet`, and the new text."""
        self._change(lambda now: sheet_editing.with_cells(self.folder, now, cells))

    def add_column(self, name: str) -> None:
        self._change(lambda now: sheet_editing.with_column(self.folder, now, name))

    def revert_sheet(self) -> None:
        self._change(lambda now: sheet_editing.without_edits(self.folder, now))

    def leave_out(self, samples: Iterable[str]) -> None:
        """These, and no others, of one study's samples."""
        chosen = list(samples)
        self._change(lambda now: sheet_editing.with_left_out(self.folder, now, chosen))

    def leave_out_flagged(self, sample: str) -> None:
        """One more, by its id in the joined study."""
        name, own = self.plan().origin(sample, several=bool(self.studies))
        part = self.part(name)
        part.leave_out([*part.settings.left_out, own])
        self.contents = self._store.contents(self.id)

    def prepare(self, preparation: Preparation) -> None:
        """Choose what is fitted, unless the data does not allow it."""
        self._change(lambda now: sources.with_preparation(self.folder, now, preparation))

    def add_study(self, name: str) -> None:
        self._change(lambda now: studies.with_study(now, name))

    def rename_study(self, old: str, new: str) -> None:
        self._change(lambda now: studies.renamed(now, old, new))

    def remove_study(self, name: str) -> None:
        self._change(lambda now: studies.without_study(now, name))

    def add_file(self, path: Path, study: str | None = None) -> None:
        """Take in a file or a zipped study, moving it. If it is refused, nothing changes."""
        self.require_edit()
        zipped = path.stem * (path.suffix.lower() == ".zip")
        files = uploads.keep(self._store, self.id, path)
        try:
            self._change(lambda now: studies.with_upload(self.folder, now, study, files, zipped))
        finally:
            self._store.discard(self.id, files)

    def remove_file(self, name: str) -> None:
        self._change(lambda now: uploads.without_file(self.folder, now, name))

    def correct_file(self, label: str, kind: FileKind, layer: str) -> None:
        self._change(lambda now: uploads.corrected(self.folder, now, label, kind, layer))

    def edit_network(self, *edits: Edit) -> None:
        """Make these edits as one step, or refuse them all."""
        self._change(lambda now: editing.with_edits(self.folder, now, edits))

    def import_network(self, path: Path, action: Literal["merge", "replace"]) -> None:
        self.require_edit()
        file = self._store.keep(self.id, path)
        try:
            self.edit_network(Edit(action=action, file=file))
        finally:
            self._store.discard(self.id, [file])

    def undo_edit(self) -> None:
        self._change(editing.undone)

    def redo_edit(self) -> None:
        self._change(editing.redone)

    def keep_scenario(self, name: str, query: dict[str, str] | None) -> None:
        """Keep a planned knockout under a name; None forgets it."""

        def change(now: Contents) -> Contents:
            kept = now.scenarios | {name: query}
            return now.but(scenarios={key: plan for key, plan in kept.items() if plan})

        self._change(change)

    def place_nodes(self, view: str, positions: dict[str, tuple[float, float]]) -> None:
        """Remember where the nodes of one view of the network are; none forgets the view."""
        self._change(lambda now: now.but(positions=now.positions | {view: positions}))

    def _change(self, change: Callable[[Contents], Contents]) -> None:
        self.require_edit()
        change(self.contents)  # slow reading happens here and is cached, not under the lock
        name = self.study_name
        if name is None:
            self.contents = self._store.update(self.id, change)
        else:
            whole = self._store.update(
                self.id, lambda now: now.with_part(name, change(now.part(name)))
            )
            self.contents = whole.part(name)


def project_name(text: str | None) -> str:
    name = " ".join((text or "").split())[:100]
    if not name:
        raise InputError("Give the project a name.")
    return name
