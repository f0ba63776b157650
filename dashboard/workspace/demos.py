"""The demos: projects with no owner, put in place and fitted when the server starts."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from dashboard.resources import resource
from dashboard.workspace import disk, uploads
from dashboard.workspace.contents import Contents
from dashboard.workspace.store import Store
from dashboard.workspace.workspace import Workspace
from modeling import InputError
from modeling.simulation.demo import demo_studies
from modeling.study import write_study


@dataclass(frozen=True)
class Demo:
    name: str
    about: str
    write: Callable[[Path], Iterable[Path]]  # puts each study's folder in a folder
    simulated: bool = False


def _write_simulated(folder: Path) -> Iterator[Path]:
    for study in demo_studies():
        write_study(study, folder / study.name)
        yield folder / study.name


DEMOS = {
    "influenza": Demo(
        "Influenza challenge",
        "Blood gene expression of 17 volunteers inoculated with H3N2 influenza (Huang et al. "
        "2011, GSE30550). Here “tolerant” means inoculated and without symptoms; most of those "
        "volunteers shed no virus.",
        lambda folder: [shutil.copytree(resource("demo_data") / "influenza", folder / "Influenza")],
    ),
    "simulated": Demo(
        "Simulated infection",
        "Made-up studies of people, mice and zebrafish, each under its own gene symbols, with "
        "five layers, time, health and load. It says nothing about real biology.",
        _write_simulated,
        simulated=True,
    ),
}


def install_demos(workspace: Workspace) -> None:
    """Each release installs its own, so that a demo never shows an older release's fit."""
    with suppress(disk.DiskError), disk.plain_errors():  # a full disk must not stop the server
        _install(workspace)


def _install(workspace: Workspace) -> None:
    store, release = workspace.store, version("crom3top")
    installed = store.home / "demos.version"
    renew = not installed.exists() or installed.read_text() != release
    present = {project.id for project in workspace.projects(None)}
    for project_id, demo in DEMOS.items():
        if renew or project_id not in present:
            store.delete(project_id)
            store.insert(project_id, None, demo.name, _kept(store, project_id, demo))
        try:
            workspace.open(project_id, None).model()
        except InputError:
            # One at a time, so that the first demo is ready as soon as it can be.
            workspace.jobs.start(project_id, "fit", in_turn=True)
    if renew:
        installed.write_text(release)


def _kept(store: Store, project_id: str, demo: Demo) -> Contents:
    parts = {}
    with store.scratch() as scratch:
        for folder in demo.write(scratch):
            files = uploads.keep(store, project_id, folder)
            parts[folder.name] = Contents(
                files=tuple(f.but(simulated=demo.simulated) for f in files)
            )
    return Contents(about=demo.about).of_parts(parts)
