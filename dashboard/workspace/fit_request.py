"""A project's data and settings, as `fit` takes them."""

from pathlib import Path
from typing import Any

from dashboard.workspace import sources
from dashboard.workspace.contents import Contents
from dashboard.workspace.hosts import target_of
from dashboard.workspace.module_edits import moves_of
from dashboard.workspace.network import edited_study
from modeling import Study


def fit_request(folder: Path, contents: Contents) -> tuple[Study, dict[str, Any]]:
    study, settings = edited_study(folder, contents), contents.settings
    allowed = sources.evidence_columns(study, contents)
    return study, {
        "structure": settings.structure,
        "modules": settings.modules,
        "clinical": [name for name in settings.clinical if name in allowed],
        "target_host": target_of(sources.plan_of(folder, contents).prepared, settings.target_host),
        "static": not settings.use_time,
        "moves": moves_of(contents, study.molecules),
        "preparation": settings.preparation,
    }
