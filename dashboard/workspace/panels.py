"""Designing a project's panel, and reading it back."""

from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING

from dashboard.workspace.contents import Contents
from dashboard.workspace.fit_request import fit_request
from modeling import InputError
from modeling.analysis.panel import design_panel
from modeling.analysis.panel_design import PanelDesign, load_panel
from modeling.cache import bounded
from modeling.progress import Progress

if TYPE_CHECKING:
    from dashboard.workspace.project import Project

_load = bounded(load_panel)


def run(
    folder: Path, contents: Contents, scratch: Path, progress: Progress, executor: Executor | None
) -> Path:
    study, options = fit_request(folder, contents)
    layer = layer_of(contents, list(study.molecules.by_layer))
    design_panel(study, layer=layer, progress=progress, executor=executor, **options).save(
        path := scratch / "panel.npz"
    )
    return path


def layer_of(contents: Contents, layers: list[str]) -> str | None:
    """The chosen layer, unless it has since been removed."""
    chosen = contents.settings.panel_layer
    return chosen if chosen in layers else None


def current(project: "Project") -> PanelDesign | None:
    """The designed panel, but never one that is out of date."""
    if "panel" not in project.contents.results or project.changes("panel"):
        return None
    try:
        return _load(project.result_path("panel"))
    except InputError:
        return None
