"""The job that evaluates a project's model."""

from concurrent.futures import Executor
from pathlib import Path

import modeling
from dashboard.workspace.contents import Contents
from dashboard.workspace.fit_request import fit_request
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
