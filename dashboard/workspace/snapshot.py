"""Reading one project, as it was when it was opened."""

import copy
import sqlite3
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Literal, Self, get_args

import pandas as pd

from dashboard.workspace import hosts, module_edits, network, refitting, sources
from dashboard.workspace.contents import Contents, DataFile, JobKind, Settings
from dashboard.workspace.jobs import Job, Jobs
from dashboard.workspace.preparing import Plan
from dashboard.workspace.store import Store
from modeling import InputError, Model, load_model, load_modules
from modeling.analysis.tolerance import has_measures
from modeling.cache import bounded
from modeling.evaluation.result import Evaluation, load_evaluation
from modeling.learning.modules import Modules
from modeling.study import Study
from modeling.study.times import read_times

StepState = Literal["todo", "running", "done", "stale"]

# A stored file never changes, so its path is a safe key.
_model = bounded(load_model)
_modules = bounded(load_modules)
_evaluation = bounded(load_evaluation)
_READERS: dict[JobKind, Callable[[Path], object]] = {
    "fit": _model,
    "modules": _modules,
    "evaluate": _evaluation,
}


class Snapshot:
    """The half of a `Project` that anyone who is let in may use."""

    def __init__(self, store: Store, jobs: Jobs, row: sqlite3.Row) -> None:
        self._store, self._jobs, self._document = store, jobs, row["contents"]
        self.id: str = row["id"]
        self.name: str = row["name"]
        self.changed: float = row["changed"]
        self.demo: bool = row["owner"] is None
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

    def part(self, name: str | None) -> Self:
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
        saved = _model(self.result_path("fit"))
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
                path = self.result_path(kind)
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
        return (
            _evaluation(self.result_path("evaluate")) if self.state("evaluate") == "done" else None
        )

    def unreadable(self, kind: JobKind) -> bool:
        """Whether a result's file is damaged, gone, or in another release's format."""
        try:
            if kind in self.contents.results and kind in _READERS:
                _READERS[kind](self.result_path(kind))
        except (InputError, OSError):
            return True
        return False

    def result_path(self, kind: JobKind) -> Path:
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
