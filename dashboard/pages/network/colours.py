"""What the nodes' colours stand for."""

import pandas as pd

from dashboard.components.question import Question
from dashboard.figures.node_colours import Colouring, by_level, by_module, by_separation
from dashboard.pages.network.scene import Scene
from modeling import Model, Study
from modeling.analysis.perturbation import Profile
from modeling.cache import bounded

COLOURS = {
    "": "By layer",
    "module": "By module",
    "kl": "By separation of the outcomes (KL)",
    "evidence": "By the evidence on Ask",
}
NEED_A_FIT = ("kl", "evidence")


def scheme(scene: Scene) -> str:
    chosen = scene.query.get("colour", "")
    unavailable = scene.model is None if chosen in NEED_A_FIT else not scene.of_molecules
    return chosen if chosen in COLOURS and not unavailable else ""


def colouring(scene: Scene, nodes: list[str]) -> Colouring:
    """`nodes` are molecule ids or the modules' numbers."""
    chosen = scheme(scene)
    if chosen == "module":
        return by_module(scene.view.module_of(nodes), scene.view.module_title)
    if not chosen or scene.model is None:
        return Colouring()
    if chosen == "kl":
        return by_separation(separation(scene.model).reindex(nodes))
    levels = _levels(scene.model, scene.project.study(), Question.of(scene.query))
    return by_level(levels.reindex(nodes))


@bounded
def separation(model: Model) -> pd.Series:
    """The KL divergence of each molecule, by id, and of each module."""
    rankings = [model.rank().set_index("id")]
    rankings += [model.rank_modules().set_index("module")] if len(model.modules) else []
    return pd.concat(ranking["kl_expression"] for ranking in rankings)


@bounded
def _levels(model: Model, study: Study, question: Question) -> pd.Series:
    """As measured or else as expected, in standard deviations."""
    verdict = question.answer(model, study).verdict
    host = verdict.batch.host
    profile = Profile.of(verdict.batch.posterior, verdict.weights[..., host], host)
    levels = [*profile.levels, *profile.causes[: len(model.modules)]]
    return pd.Series(levels, [*model.molecules.ids, *model.modules.names])
