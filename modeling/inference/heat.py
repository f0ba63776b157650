"""The temperatures for some evidence, and the probabilities and intervals that they give."""

from dataclasses import dataclass

import numpy as np

from modeling.inference.posterior import Scores, normalise
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import DRAWS, Calibration, Curve, heated, tempered

INTERVAL = (0.05, 0.95)
INTERVAL_DRAWS = 10 * DRAWS
STRAIGHT = 1e3  # a bend that no score reaches
MOLECULES_A_MODULE = 10  # a module's activity is calibrated like this many leading molecules
AT_ONCE = 50_000  # scores; with every draw, about what the processor's cache holds


@dataclass(frozen=True, eq=False)
class Heat:
    calibration: Calibration
    drawn: np.ndarray  # (load, molecules) × draws × samples, or × 1 for all alike
    trust: np.ndarray  # samples; how familiar the evidence is, from 0 to 1

    @property
    def load(self) -> np.ndarray:
        return self.drawn[0] * self.trust

    @property
    def molecules(self) -> np.ndarray:
        return self.drawn[1] * self.trust

    def probabilities(self, scores: Scores) -> np.ndarray:
        """Samples × states."""
        count = len(scores.prior)
        heats = [np.broadcast_to(heat, (DRAWS, count)) for heat in (self.load, self.molecules)]
        parts = []
        for rows in np.array_split(np.arange(count), 1 + scores.prior.size // AT_ONCE):
            part = Scores(scores.prior[rows], scores.load[rows], scores.molecules[rows])
            drawn = tempered(part, heats[0][:, rows], heats[1][:, rows], self.calibration.bend)
            parts.append(drawn.mean(axis=0))
        return np.vstack(parts)

    def weights(self, scores: Scores) -> np.ndarray:
        """Samples × states × ways: `probabilities`, shared among the ways they come about."""
        logs = heated(scores, self.load, self.molecules)
        return (
            tempered(scores, self.load, self.molecules, self.calibration.bend)[..., None]
            * normalise(logs)
        ).mean(axis=0)

    def intervals(self, scores: Scores, sensitivity: np.ndarray) -> np.ndarray:
        """(Low, high) × samples × outcomes: from doubt about base rates, means and heat."""
        subjects, rng = self.calibration.subjects, np.random.default_rng(0)
        noise = rng.standard_normal(
            (INTERVAL_DRAWS // 2, 1, len(subjects), 1 + scores.prior.shape[2])
        )
        noise = np.concatenate([noise, -noise])
        # As under a Dirichlet prior, a rare way's probability is less certain than a common one's.
        behind = subjects[:, None] * normalise(scores.prior)
        prior = scores.prior + noise[..., 1:] / np.sqrt(behind + 0.5)
        doubt = noise[..., :1] * np.sqrt(sensitivity / (subjects + 0.5))[..., None]
        drawn = Scores(prior, scores.load, scores.molecules + doubt)
        load, heat = np.tile(self.drawn * self.trust, (1, INTERVAL_DRAWS // DRAWS, 1))
        # The bend is caution, not knowledge: the truth may well be as extreme as the scores say.
        both = [tempered(drawn, load, heat, bend) for bend in (self.calibration.bend, STRAIGHT)]
        ends, middle = np.quantile(both, INTERVAL, axis=1), self.probabilities(scores)
        low, high = np.minimum(ends[0].min(axis=0), middle), np.maximum(ends[1].max(axis=0), middle)
        # Evidence that cannot be read leaves the answer open; it does not confirm the base rate.
        return np.array([low * self.trust[:, None], 1 - (1 - high) * self.trust[:, None]])


def temperatures(
    predictor: Predictor,
    curve: Curve | None,
    measured: np.ndarray,
    gaps: np.ndarray,
    modules: int = 0,
) -> np.ndarray:
    """(Load, molecules) × draws × 1, for these molecules and this many modules' activities.

    `gaps` are all molecules' separations: they tell a blind choice from one of the best.
    """
    if curve is None:
        return np.zeros((2, DRAWS, 1))
    selected = 1.0
    if len(measured):
        best = np.partition(gaps, -len(measured))[-len(measured) :].mean()
        usual = gaps.sum() / max((gaps > 0).sum(), 1)
        selected = (gaps[measured].mean() - usual) / max(best - usual, 1e-12)
    draws = curve.at(len(measured) + MOLECULES_A_MODULE * modules, float(np.clip(selected, 0, 1)))
    for name, whole in curve.layers.items():
        members = predictor.molecules.by_layer[name]
        inside = ((members[0] <= measured) & (measured <= members[-1])).sum()
        if inside >= max(0.95 * len(measured), 0.5 * len(members)):
            draws = whole
    return np.array([curve.load, draws])[..., None]
