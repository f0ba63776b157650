"""The demos: projects with no owner, put in place and fitted when the server starts."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from dashboard.resources import resource
from dashboard.workspace import uploads
from dashboard.workspace.contents import Contents
from dashboard.workspace.workspace import Workspace
from modeling import InputError, demo_study
from modeling.study import write_study


@dataclass(frozen=True)
class Demo:
    name: str
    about: str
    write: Callable[[Path], object]  # puts the study's files in a folder
    simulated: bool = False


DEMOS = {
    "influenza": Demo(
        "Influenza challenge",
        "Blood gene expression of 17 volunteers inoculated with H3N2 influenza (Huang et al. "
        "2011, GSE30550). Here “tolerant” means inoculated and without symptoms; most of those "
        "volunteers shed no virus.",
        lambda folder: shutil.copytree(resource("demo_data") / "influenza", folder),
    ),
    "simulated": Demo(
        "Simulated infection",
        "Made-up data, drawn from a known model: genes, proteins, metabolites, microbes and vital "
        "signs of tolerant, sensitive and resistant hosts over several visits, with health, load "
        "and a signed network. It says nothing about real biology.",
        lambda folder: write_study(demo_study(), folder),
        simulated=True,
    ),
}


def install_demos(workspace: Workspace) -> None:
    """Each release installs its own, so that a demo never shows an older release's fit."""
    store, release = workspace.store, version("crom3top")
    installed = store.home / "demos.version"
    renew = not installed.exists() or installed.read_text() != release
    present = {project.id for project in workspace.projects(None)}
    for project_id, demo in DEMOS.items():
        if renew or project_id not in present:
            store.delete(project_id)
            with store.scratch() as scratch:
                demo.write(folder := scratch / "study")
                files = uploads.keep(store, project_id, folder)
            files = tuple(file.but(simulated=demo.simulated) for file in files)
            contents = Contents(about=demo.about, files=files)
            store.insert(project_id, None, demo.name, contents)
        try:
            workspace.open(project_id, None).model()
        except InputError:
            workspace.jobs.start(project_id, "fit")
    installed.write_text(release)
