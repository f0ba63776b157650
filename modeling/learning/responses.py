"""Fitting how molecules follow their module, their parents and, for a few, the outcome itself."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.inference.parameters import Response
from modeling.inference.wiring import Wiring
from modeling.learning.clustering import Clusters
from modeling.learning.regression import Regression, Terms, regress
from modeling.learning.significance import discoveries, f_test
from modeling.study.coding import Sheet

# Priors, as so many samples' worth of belief.
EDGE_WEIGHT = 2.0  # over the edge's confidence
EDGE_SIZE = 0.3  # a signed edge's expected weight, at full confidence
LOADING_WEIGHT = 0.5
DIRECT_WEIGHT = 1.0
INTERCEPT_WEIGHT = 0.01
NOISE_WEIGHT, NOISE_GUESS = 2.0, 0.5
HOST_WEIGHT = 10.0  # how firmly a host's parameters hold to the shared ones

FALSE_DISCOVERY = 0.01  # among molecules given an effect of the outcome beyond their module's


@dataclass(frozen=True, eq=False)
class Activities:
    """What each sample's molecules alone say about its modules: modules × samples."""

    shift: np.ndarray
    precision: np.ndarray

    @property
    def doubt(self) -> np.ndarray:
        """Posterior variances, under a standard normal prior."""
        return 1 / (1 + self.precision)

    @property
    def errors(self) -> np.ndarray:
        """The variances of `estimates`; NaN where a module was all but unmeasured."""
        return 1 / np.where(self.precision > 0.05, self.precision, np.nan)

    @property
    def estimates(self) -> np.ndarray:
        """With no prior, and so without its pull toward zero."""
        return self.shift * self.errors

    @property
    def means(self) -> np.ndarray:
        return self.shift * self.doubt


@dataclass(frozen=True, eq=False)
class Fitted:
    terms: Terms
    coefficients: np.ndarray
    noise: np.ndarray
    activities: Activities
    objective: float  # the penalised log-likelihood, which no round of EM lowers


class Equations:
    """Every molecule's regression, on molecules, a constant, conditions, lags, then modules."""

    def __init__(
        self,
        scaled: np.ndarray,
        conditions: np.ndarray,
        weights: np.ndarray,
        clusters: Clusters,
        edges: pd.DataFrame,
    ) -> None:
        """`scaled` is samples × molecules; `conditions` is (load, indicators) × samples."""
        self.targets, self.weights = np.ascontiguousarray(scaled.T), weights
        self.seen = ~np.isnan(self.targets)
        self.count, self.modules = len(self.targets), len(clusters.activities)
        self.first_module = self.count + 1 + len(conditions)
        self.assignment = clusters.assignment
        self.predictors = np.vstack(
            [self.targets, np.ones(len(weights)), conditions, clusters.activities]
        )
        members = np.flatnonzero(clusters.assignment >= 0)
        # A missing parent is stood in for by what its module expects of it.
        rows, columns = np.nonzero(~self.seen)
        expected = np.vstack([clusters.activities, np.zeros(len(weights))])
        self.predictors[rows, columns] = (
            clusters.strength[rows] * expected[clusters.assignment[rows], columns]
        )
        self.first_lagged = self.first_module
        self.lagged_sources = np.zeros(0, int)
        edges = edges[edges["lag"] == 0]
        self.terms = (
            Terms.of(np.arange(self.count), self.count, INTERCEPT_WEIGHT)
            + Terms.of(members, self.first_module + clusters.assignment[members], LOADING_WEIGHT)
            + _edge_terms(edges, edges["source_index"].to_numpy(int))
        )

    def add_lagged(self, edges: pd.DataFrame, before: np.ndarray, kept: np.ndarray) -> None:
        """Let these edges act from each sample's visit `before`, of which a share is `kept`."""
        self.lagged_sources, which = np.unique(
            edges["source_index"].to_numpy(int), return_inverse=True
        )
        earlier = self.predictors[self.lagged_sources][:, before] * kept
        self.predictors = np.insert(
            self.predictors, [self.first_module] * len(earlier), earlier, axis=0
        )
        moved = self.terms.predictor + len(earlier) * (self.terms.predictor >= self.first_module)
        self.terms = replace(self.terms, predictor=moved) + _edge_terms(
            edges, self.first_lagged + which
        )
        self.first_module += len(earlier)

    def lagged(self, fitted: Fitted) -> sparse.csr_array:
        """Target × source: the weights of the lagged edges."""
        own = self._matrix(fitted.terms, fitted.coefficients)[
            :, self.first_lagged : self.first_module
        ]
        return own @ sparse.eye_array(self.count, format="csr")[self.lagged_sources]

    def only(self, molecules: np.ndarray) -> "Equations":
        """The equations of these molecules, which must be whole modules, for EM on them alone."""
        part, kept = copy(self), np.isin(self.terms.target, molecules)
        part.targets, part.seen = self.targets[molecules], self.seen[molecules]
        terms = Terms(*(array[kept] for array in vars(self.terms).values()))
        used = np.union1d(terms.predictor, np.arange(self.first_module, len(self.predictors)))
        part.predictors, part.first_module = self.predictors[used], len(used) - self.modules
        targets = np.searchsorted(molecules, terms.target)
        predictors = np.searchsorted(used, terms.predictor)
        part.terms = replace(terms, target=targets, predictor=predictors)
        return part

    def add_direct(self, molecules: np.ndarray, conditions: np.ndarray) -> None:
        """Let these conditions act on these molecules."""
        self.terms += Terms.of(molecules[:, None], self.count + 1 + conditions, DIRECT_WEIGHT)

    def refine(self, previous: Activities | None) -> Fitted:
        """One round of EM, from these activities or from the modules' first components."""
        fit = self._regress(self.terms, self.weights, previous)
        noise = (fit.squares + NOISE_WEIGHT * NOISE_GUESS) / (fit.samples + NOISE_WEIGHT)
        matrix = self._matrix(self.terms, fit.coefficients)
        residuals = self._residuals(matrix)
        loadings = matrix[:, self.first_module :].T
        activities = Activities(
            (loadings / noise) @ residuals, (loadings.power(2) / noise) @ self.seen.astype(float)
        )
        offsets = self.terms.prior_weight * (fit.coefficients - self.terms.prior_mean) ** 2
        squares = residuals**2 @ self.weights + np.bincount(self.terms.target, offsets)
        cost = (squares + NOISE_WEIGHT * NOISE_GUESS) / noise + (
            fit.samples + NOISE_WEIGHT
        ) * np.log(noise)
        explained = (activities.shift * activities.means + np.log(activities.doubt)) @ self.weights
        objective = (explained.sum() - cost.sum()) / 2
        return Fitted(self.terms, fit.coefficients, noise, activities, objective)

    def _regress(
        self, terms: Terms, weights: np.ndarray, activities: Activities | None
    ) -> Regression:
        if activities is None:
            return regress(self.targets, self.predictors, weights, terms)
        self.predictors[self.first_module :] = activities.means
        return regress(self.targets, self.predictors, weights, terms, activities.doubt)

    def _matrix(self, terms: Terms, coefficients: np.ndarray) -> sparse.csr_array:
        return terms.matrix(coefficients, (len(self.targets), len(self.predictors)))

    def _residuals(self, matrix: sparse.csr_array) -> np.ndarray:
        """Molecules × samples: what is left for the modules to explain; zero where missing."""
        residuals = matrix[:, : self.first_module] @ self.predictors[: self.first_module]
        np.subtract(self.targets, residuals, out=residuals)
        residuals[~self.seen] = 0
        return residuals

    def unexplained(self, fitted: Fitted) -> np.ndarray:
        """Molecules × samples: the noise terms; zero where missing."""
        matrix = self._matrix(fitted.terms, fitted.coefficients)
        modules = matrix[:, self.first_module :] @ fitted.activities.means
        return self._residuals(matrix) - modules * self.seen

    def responses(self, shared: Fitted, hosts: list[np.ndarray]) -> tuple[Response, ...]:
        """One for each host's rows."""
        if len(hosts) == 1:
            return (self.response(shared),)
        return tuple(self.response(self._for_host(shared, rows)) for rows in hosts)

    def _for_host(self, shared: Fitted, rows: np.ndarray) -> Fitted:
        """One host's parameters, shrunk toward the shared ones."""
        weights = np.zeros_like(self.weights)
        weights[rows] = self.weights[rows]
        hold = np.full(len(shared.coefficients), HOST_WEIGHT)
        terms = replace(shared.terms, prior_mean=shared.coefficients, prior_weight=hold)
        fit = self._regress(terms, weights, shared.activities)
        noise = (fit.squares + HOST_WEIGHT * shared.noise) / (fit.samples + HOST_WEIGHT)
        return replace(shared, coefficients=fit.coefficients, noise=noise)

    def response(self, fitted: Fitted) -> Response:
        matrix, count = self._matrix(fitted.terms, fitted.coefficients), self.count
        causes = [matrix[:, self.first_module :], matrix[:, count + 1 : self.first_lagged]]
        intercepts = matrix[:, [count]].toarray()[:, 0]
        return Response(
            Wiring(matrix[:, :count]), intercepts, sparse.hstack(causes, "csr"), fitted.noise
        )


def _edge_terms(edges: pd.DataFrame, predictors: np.ndarray) -> Terms:
    confidence = edges["confidence"].to_numpy(float).clip(0.05, 1)
    expected = EDGE_SIZE * confidence * edges["sign"].to_numpy(float)
    return Terms.of(
        edges["target_index"].to_numpy(int), predictors, EDGE_WEIGHT / confidence, expected
    )


def beyond_modules(residuals: np.ndarray, conditions: np.ndarray, sheet: Sheet) -> np.ndarray:
    """Molecules whose residuals still follow outcome, pathogen or load.

    Without these, a lone marker that belongs to no module would be invisible.
    """
    return discoveries(f_test(residuals, conditions, sheet).chance, FALSE_DISCOVERY)
