"""One project in one user's hands: every change, behind the right that it takes."""

import sqlite3
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, Literal, get_args

from dashboard.workspace import (
    archive,
    editing,
    revisions,
    sheet_editing,
    sources,
    studies,
    uploads,
)
from dashboard.workspace.access import RIGHTS, Role, Visit, require, require_signed_in
from dashboard.workspace.contents import Contents, Edit, FileKind, JobKind
from dashboard.workspace.errors import ConflictError
from dashboard.workspace.jobs import Jobs
from dashboard.workspace.sharing import Sharing, name_of
from dashboard.workspace.snapshot import Snapshot
from dashboard.workspace.store import Store
from modeling import InputError
from modeling.analysis.tolerance import Rule
from modeling.study.preparation import Preparation


class Project(Snapshot):
    """Get one from `Workspace.open`, afresh for each request."""

    def __init__(
        self, store: Store, jobs: Jobs, row: sqlite3.Row, user: str | None, role: Role, visit: Visit
    ) -> None:
        super().__init__(store, jobs, row)
        self.user, self.role, self._visit = user, role, visit
        self.owner: str | None = row["owner"]
        self.can_take, self.can_edit = "take" in RIGHTS[role], "edit" in RIGHTS[role]

    def require_take(self) -> None:
        require(self.role, "take")

    def require_edit(self) -> None:
        require(self.role, "edit")

    def name_of(self, user: str | None) -> str:
        return name_of(self._store, user)

    def export(self, file: IO[bytes]) -> None:
        self.require_take()
        archive.pack(file, self._store, self.id, self.name, self.contents.anonymous())

    # The owner's alone

    def sharing(self) -> Sharing:
        require(self.role, "own")
        return Sharing(self._store, self.id)

    def rename(self, name: str) -> None:
        require(self.role, "own")
        self.name = project_name(name)
        self._store.run("UPDATE projects SET name = ? WHERE id = ?", self.name, self.id)

    def move_to_bin(self) -> None:
        require(self.role, "own")
        self._store.run("UPDATE projects SET binned = ? WHERE id = ?", time.time(), self.id)
        for kind in get_args(JobKind):
            self.cancel(kind)

    def delete(self) -> None:
        """For good."""
        require(self.role, "own")
        self._store.delete(self.id)

    # Jobs

    def start(self, kind: JobKind) -> None:
        self.require_edit()
        self._jobs.start(self.id, kind, self.user)
        vars(self).pop("_latest", None)

    @property
    def can_evaluate(self) -> bool:
        return self.can_edit or (self.demo and self.user is not None)

    def start_evaluation(self, held_out: str | None) -> None:
        """A demo's is made once, as it stands, for the first user who asks."""
        require_signed_in(self.user)
        if not self.demo:
            self.update_settings(held_out=held_out)
        elif self.running() or (self.state("evaluate") == "done"):
            return
        self._jobs.start(self.id, "evaluate", self.user, in_turn=self.demo)
        vars(self).pop("_latest", None)

    def cancel(self, kind: JobKind) -> None:
        self.require_edit()
        self._jobs.cancel(self.id, kind)
        vars(self).pop("_latest", None)

    # Changing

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
        self._change(lambda now: editing.with_edits(self.folder, now, edits, self.user or ""))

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

        def checked(now: Contents) -> Contents:
            after = change(now) if name is None else now.with_part(name, change(now.part(name)))
            self._refuse_if_stale(now, after)
            return revisions.stamped(now, after, str(self.user))

        whole = self._store.update(self.id, checked)
        self.contents = whole if name is None else whole.part(name)

    def _refuse_if_stale(self, now: Contents, after: Contents) -> None:
        seen = self._visit.seen
        if seen is None:  # no page says what was seen, so it is what was opened
            seen = Contents.parse(self._document).revision
        if found := revisions.clash(now, after, str(self.user), seen):
            self._visit.on_conflict()
            raise ConflictError(
                f"{self.name_of(found[0])} changed the {found[1]} while your page was open, so "
                "your change was not made. Look at what is there now, then make it again."
            )


def project_name(text: str | None) -> str:
    name = " ".join((text or "").split())[:100]
    if not name:
        raise InputError("Give the project a name.")
    return name
