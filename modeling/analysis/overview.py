"""A first look at a study, before any model."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from modeling.learning.training import Training
from modeling.study.preparation import Preparation
from modeling.study.study import Study


def principal_components(
    study: Study, transforms: Mapping[str, str] | None = None
) -> tuple[pd.DataFrame, np.ndarray]:
    """Samples × (PC1, PC2) of the standardised molecules, and each one's share of the variance."""
    training = Training.unlabelled(study, Preparation(transforms=dict(transforms or {})))
    scaled = np.nan_to_num(training.scaled)
    variances, vectors = np.linalg.eigh(scaled @ scaled.T)
    variances, vectors = np.pad(variances.clip(0), (2, 0)), np.pad(vectors, [(0, 0), (2, 0)])
    scores = (vectors * np.sqrt(variances))[:, :-3:-1]
    shares = variances[:-3:-1] / max(variances.sum(), 1e-12)
    return pd.DataFrame(scores, list(training.samples), ["PC1", "PC2"]), shares
