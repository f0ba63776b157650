"""Bayesian networks of tolerance to infection: read a study, fit it, and ask."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from modeling.errors import InputError

if TYPE_CHECKING:
    from modeling.analysis.panel import design_panel
    from modeling.analysis.pathways import enrich
    from modeling.analysis.tolerance import derive_outcomes
    from modeling.evaluation.result import Evaluation, load_evaluation
    from modeling.evaluation.running import evaluate
    from modeling.fitting import fit, refit
    from modeling.learning.modules import Modules, discover_modules, load_modules
    from modeling.learning.network import learn_network
    from modeling.model import Model, load_model
    from modeling.simulation.demo import demo_study
    from modeling.simulation.planted import simulate
    from modeling.study import Study, join_studies, read_study
    from modeling.study.preparation import Preparation

# Imported on first use, so that the command line starts without waiting for SciPy.
_HOMES = {
    "analysis.panel": ["design_panel"],
    "analysis.pathways": ["enrich"],
    "analysis.tolerance": ["derive_outcomes"],
    "evaluation.result": ["Evaluation", "load_evaluation"],
    "evaluation.running": ["evaluate"],
    "fitting": ["fit", "refit"],
    "learning.network": ["learn_network"],
    "learning.modules": ["Modules", "discover_modules", "load_modules"],
    "model": ["Model", "load_model"],
    "simulation.demo": ["demo_study"],
    "simulation.planted": ["simulate"],
    "study": ["Study", "join_studies", "read_study"],
    "study.preparation": ["Preparation"],
}
__all__ = [
    "Evaluation",
    "InputError",
    "Model",
    "Modules",
    "Preparation",
    "Study",
    "demo_study",
    "derive_outcomes",
    "design_panel",
    "discover_modules",
    "enrich",
    "evaluate",
    "fit",
    "join_studies",
    "learn_network",
    "load_evaluation",
    "load_model",
    "load_modules",
    "read_study",
    "refit",
    "simulate",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"modeling.{home}"), name)
    raise AttributeError(f"module 'modeling' has no attribute '{name}'")
