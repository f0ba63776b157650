"""The ways of calling a fold's held-out samples: the model, its rivals and its variants."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.random_projection import GaussianRandomProjection

from modeling.evaluation.baselines import FOREST, LASSO, RIDGE, Baseline
from modeling.evaluation.fold import Fold
from modeling.evaluation.result import PRODUCT, RIVAL, VARIANT
from modeling.inference.discrete import HOST, OUTCOME
from modeling.learning.engine import STRUCTURES, Settings
from modeling.learning.markers import has_lone_markers
from modeling.learning.pipeline import Learned, calibrate_hosts
from modeling.learning.training import Training
from modeling.learning.trials import Choice, Trial
from modeling.molecules import Molecules
from modeling.study import Study
from modeling.study.cases import Cases
from modeling.study.transforms import AS_GIVEN

RANDOM_DIMENSIONS, COMPONENTS = 100, 20
STRUCTURE_NAMES = {
    "b0": "B0: independent molecules",
    "b1": "B1: network, no modules",
    "b2": "B2: as B1, for each host",
    "b3": "B3: modules and network",
}


@dataclass(frozen=True)
class Method:
    label: str
    kind: str
    calls: Callable[[Fold], np.ndarray]  # held-out samples × outcomes


def methods_for(
    training: Training, edges: pd.DataFrame, settings: Settings, could_follow: bool
) -> dict[str, Method]:
    """All that make sense for this fit, which has these edges."""
    sheet, structure = training.sheet, STRUCTURES[settings.structure]
    found = {
        PRODUCT: Method(f"CROM3TOP ({settings.structure.upper()})", PRODUCT, _product),
        "ridge": Method("Ridge", RIVAL, partial(_rival, RIDGE)),
        "lasso": Method("Lasso", RIVAL, partial(_rival, LASSO)),
        "random_forest": Method("Random forest", RIVAL, partial(_rival, FOREST)),
    }
    if training.load_scale.known and not np.isnan(sheet.of_host(sheet.target).load).all():
        found["load_alone"] = Method("Load alone", RIVAL, _load_alone)
    variants: dict[str, tuple[str, Callable[[Fold], np.ndarray]]] = {}
    if len(edges):
        variants["no_network"] = "Without the network's edges", _without_edges
    if structure.modules and len(training.hosts) == 1:
        variants["no_signatures"] = "Without the two signatures", _without_signatures
    if sheet.has_time:
        variants["no_time"] = "Without time", _without_time
    elif could_follow and structure.modules:
        variants["with_time"] = "With time", partial(_with, static=False)
    for name, label in STRUCTURE_NAMES.items():
        if name != settings.structure:
            variants[name] = label, partial(_with, structure=name, moves={})
    if len(training.hosts) == 1 and {"b1", "b2"} <= variants.keys():
        variants["b2"] = STRUCTURE_NAMES["b2"], variants["b1"][1]  # the same model
    variants["b0_random_projection"] = "B0 on a random projection", partial(_projected, False)
    variants["b0_pca"] = "B0 on principal components", partial(_projected, True)
    layers = dict.fromkeys(training.molecules.layers[i] for i in training.measured(sheet.target))
    for layer in layers if len(layers) > 1 else []:
        variants[f"layer:{layer}"] = f"Only {layer}", partial(_layer_alone, layer)
    return found | {name: Method(label, VARIANT, own) for name, (label, own) in variants.items()}


def _product(fold: Fold) -> np.ndarray:
    return fold.calls(fold.product)


def _with(fold: Fold, **settings: object) -> np.ndarray:
    return fold.but(**settings).calls()


def _without_time(fold: Fold) -> np.ndarray:
    """Clustering sees no times, so the product's serves wherever its inner folds are the same."""
    static, timed = fold.but(static=True), fold.product
    training = static.training()
    outcomes = training.sheet.codes[OUTCOME], timed.training.sheet.codes[OUTCOME]
    if len(training.hosts) > 1 or not np.array_equal(*outcomes):
        return static.calls(static.learn(training))
    starts = [None if has_lone_markers(start.clusters) else start for start in timed.starts]
    return static.calls(static.learn(training, starts))


def _without_edges(fold: Fold) -> np.ndarray:
    bare = replace(fold, edges=fold.edges[:0])
    own = bare.learn(fold.product.training, fold.product.starts)
    # Small sets of molecules vouch for a signal too, and edges have little say in those.
    trials = [theirs | ours for theirs, ours in zip(fold.product.trials, own.trials, strict=True)]
    return bare.calls(_recalibrated(own, trials))


def _without_signatures(fold: Fold) -> np.ndarray:
    learned, engine = fold.product, fold.product.engine
    trials = [
        {key: replace(t, votes=0 * t.votes) for key, t in own.items()} for own in learned.trials
    ]
    engine = replace(engine, predictor=replace(engine.predictor, signatures=None))
    return fold.calls(_recalibrated(replace(learned, engine=engine), trials))


def _recalibrated(learned: Learned, trials: list[dict[tuple[str, Choice], Trial]]) -> Learned:
    calibrations = calibrate_hosts(trials, learned.training, learned.engine.borrowing.sharing)
    return replace(learned, calibrations=calibrations, trials=trials)


def _layer_alone(layer: str, fold: Fold) -> np.ndarray:
    """Without the load or other evidence, which would make all layers look alike."""

    def cut(study: Study) -> Study:
        samples = study.samples.drop(columns="load", errors="ignore")
        return replace(study, samples=samples, layers={layer: study.layers[layer]})

    members, ends = fold.train.molecules.by_layer[layer], ["source_index", "target_index"]
    edges = fold.edges[fold.edges[ends].isin(members).all(axis=1)]
    edges = edges.assign(**{end: edges[end] - members[0] for end in ends})
    alone = replace(fold, train=cut(fold.train), test=cut(fold.test), edges=edges)
    return alone.but(clinical=(), moves={}).calls()


def _projected(principal: bool, fold: Fold) -> np.ndarray:
    training, (known, new) = fold.features.training, fold.features.molecules
    seed, most = fold.settings.seed, known.shape[1]
    if principal:
        subjects = len(np.unique(training.sheet.subjects))
        projection = PCA(min(COMPONENTS, most, 1 + subjects // 3), random_state=seed)
    else:
        projection = GaussianRandomProjection(min(RANDOM_DIMENSIONS, most), random_state=seed)
    values = projection.fit_transform(known)
    size, layer = values.shape[1], "projection"
    molecules = Molecules((layer,) * size, tuple(f"axis {axis}" for axis in range(size)))
    kinds = ({layer: AS_GIVEN},) * len(training.kinds)
    projected = Training(molecules, training.samples, values, training.sheet, kinds)
    cases = Cases.of_values(projection.transform(new), np.arange(size))
    cases = replace(cases, codes={HOST: np.full(len(new), training.sheet.target)})
    plain = fold.but(structure="b0", moves={})
    return plain.calls(plain.learn(projected), cases)


def _rival(baseline: Baseline, fold: Fold) -> np.ndarray:
    own = fold.features
    # Under a ridge penalty, one column among thousands would not be heard.
    loudness = max(np.sqrt(own.molecules[0].shape[1]) / 3, 1) if baseline.dense else 1
    known, new = (
        np.hstack([molecules, loudness * load, loudness * columns])
        for molecules, load, columns in zip(own.molecules, own.load, own.columns, strict=True)
    )
    return baseline.calls(known, own.training.sheet, new, fold.settings.seed)


def _load_alone(fold: Fold) -> np.ndarray:
    known, new = fold.features.load
    return RIDGE.calls(known, fold.features.training.sheet, new, fold.settings.seed)
