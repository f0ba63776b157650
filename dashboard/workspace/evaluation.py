"""The job that evaluates a project's model."""

from concurrent.futures import Executor
from pathlib import Path

import modeling
from dashboard.workspace.contents import Contents
from dashboard.workspace.fit_request import fit_request
from dashboard.workspace.project import Project
from modeling.evaluation.result import Evaluation
from modeling.progress import Progress


def run(
    folder: Path, contents: Contents, scratch: Path, progress: Progress, executor: Executor | None
) -> Path:
    study, options = fit_request(folder, contents)
    evaluation = modeling.evaluate(
        study, group=contents.settings.held_out, progress=progress, executor=executor, **options
    )
    evaluation.save(path := scratch / "evaluation.npz")
    return path


def current(project: Project) -> Evaluation | None:
    """The evaluation of today's data and settings, if there is one."""
    return project.evaluation()
