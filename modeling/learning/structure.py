"""Structure learning: the sparse-candidate algorithm (Friedman et al. 1999), scored by BIC.

Each molecule has a short list of candidate parents, chosen again in each round from what its
parents leave unexplained. A hill climb adds, removes and reverses edges among them. An edge that is
not in the prior network also costs log p, since it was picked from p molecules.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

SLOTS = 14  # candidates a molecule, its present parents and children among them
MOST_PARENTS = 6
ROUNDS = 6
SHAKES = 2  # in each round, times that edges which can be turned for free are turned
LOOSENED = 0.5  # the share of molecules whose triangles are undone between rounds
BLOCK = 1000  # molecules whose correlations with all others are held at once
MANY = 5000  # molecules; past this, most of the time would go on picking candidates
BUNCH = 24  # molecules that are then ruled out together

Edge = tuple[int, int]  # source, target


@dataclass(frozen=True)
class Prior:
    edges: frozenset[Edge] = frozenset()  # acyclic; the search starts here
    fixed: frozenset[Edge] = frozenset()  # of those, the ones that must stay as they are
    forbidden: frozenset[Edge] = frozenset()


def search(
    values: np.ndarray,
    weights: np.ndarray,
    prior: Prior,
    rng: np.random.Generator,
    tick: Callable[[], None] | None = None,
) -> dict[Edge, float]:
    """The edges found and their weights, from samples × molecules (NaN is missing).

    `tick` is called after each of the `ROUNDS`.
    """
    rows = np.flatnonzero(weights)
    values, weights = values[rows].T, weights[rows]
    seen = ~np.isnan(values)
    means = np.nan_to_num(values) @ weights / (seen @ weights).clip(1e-12)
    profiles = np.where(seen, values - means[:, None], 0) * np.sqrt(weights)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(1e-9)
    graph, residuals = Graph(len(profiles), prior), profiles
    for remaining in reversed(range(ROUNDS)):
        climb = Climb(
            graph, profiles, _candidates(graph, profiles, residuals), seen @ weights, prior
        )
        climb.to_top()
        for _ in range(SHAKES):
            climb.shake(rng)
            climb.to_top()
        residuals = climb.residuals()
        if tick:
            tick()
        if remaining:
            climb.loosen(rng)
    return climb.edges()


class Graph:
    def __init__(self, count: int, prior: Prior) -> None:
        self.parents: list[set[int]] = [set() for _ in range(count)]
        self.children: list[set[int]] = [set() for _ in range(count)]
        self.toggle(prior.edges)

    def toggle(self, edges: Iterable[Edge]) -> None:
        """Add those that are absent, and remove those that are present."""
        for source, target in edges:
            self.parents[target] ^= {source}
            self.children[source] ^= {target}

    def leads(self, start: int, end: int) -> bool:
        """Whether a path of two or more edges runs from `start` to `end`.

        It is sought from both ends, since one of them usually runs out soon.
        """
        seen = [self.children[start] - {end}, self.parents[end] - {start}]
        fronts, steps = [set(side) for side in seen], (self.children, self.parents)
        side = 0
        while fronts[side].isdisjoint(seen[1 - side]):
            side = len(fronts[1]) < len(fronts[0])
            if not fronts[side]:
                return False
            fronts[side] = set().union(*map(steps[side].__getitem__, fronts[side])) - seen[side]
            seen[side] |= fronts[side]
        return True


def _candidates(graph: Graph, profiles: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """Molecules × slots: parents, then children, then the best correlated with the residual."""
    count = len(profiles)
    pairs = [(source, target) for target, own in enumerate(graph.parents) for source in own]
    sources, targets = np.array(pairs, dtype=int).reshape(-1, 2).T
    slots = min(max(SLOTS, np.bincount(targets, minlength=1).max()), count - 1)
    everyone, chosen = profiles.T.astype(np.float32), []
    for start in range(0, count, BLOCK):
        merit = residuals[start : start + BLOCK].astype(np.float32) @ everyone
        np.abs(merit, out=merit)
        for own, other, bonus in [(sources, targets, 1), (targets, sources, 4)]:
            inside = (start <= own) & (own < start + BLOCK)
            merit[own[inside] - start, other[inside]] += bonus
        np.fill_diagonal(merit[:, start:], -1)
        chosen.append(largest(merit, slots))
    return np.vstack(chosen)


def largest(merit: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's largest values, which lie in its bunches of largest maximum."""
    rows, width = merit.shape
    bunches = width // BUNCH
    if width <= max(MANY, (count + 1) * BUNCH):
        return np.argpartition(merit, -count, axis=1)[:, -count:]
    best = largest(merit[:, : bunches * BUNCH].reshape(rows, BUNCH, bunches).max(axis=1), count)
    members = (best[:, :, None] + bunches * np.arange(BUNCH)).reshape(rows, -1)
    columns = np.hstack([members, np.tile(np.arange(bunches * BUNCH, width), (rows, 1))])
    return np.take_along_axis(columns, largest(np.take_along_axis(merit, columns, 1), count), 1)


class Climb:
    """Every molecule's regression, as a matrix swept on its parents.

    The sweep operator gives the gain from adding or dropping any candidate, with no solving.
    """

    def __init__(
        self,
        graph: Graph,
        profiles: np.ndarray,
        candidates: np.ndarray,
        samples: np.ndarray,
        prior: Prior,
    ) -> None:
        self.graph = graph
        self.profiles = profiles
        self.candidates = candidates
        self.samples = samples
        count = len(profiles)
        self.slots = [dict(zip(own, range(len(own)), strict=True)) for own in candidates.tolist()]
        family = np.column_stack([candidates, np.arange(count)])
        blocks = (profiles[family[start : start + BLOCK]] for start in range(0, count, BLOCK))
        # The ridge keeps duplicate molecules from making a matrix singular.
        self.swept = np.vstack([b @ b.swapaxes(1, 2) for b in blocks]) + 1e-4 * np.eye(
            family.shape[1]
        )
        self.active = np.zeros(candidates.shape, bool)
        keys = candidates * count + np.arange(count)[:, None]  # of each edge
        opposite = np.arange(count)[:, None] * count + candidates
        order = np.argsort(keys, axis=None)
        self.opposite = order[
            np.searchsorted(keys.ravel()[order], opposite).clip(max=keys.size - 1)
        ]
        self.can_turn = keys.ravel()[self.opposite] == opposite

        def among(edges: frozenset[Edge], either_way: bool = False) -> np.ndarray:
            known = [source * count + target for source, target in edges]
            return np.isin(keys, known) | (either_way & np.isin(opposite, known))

        self.cost = np.log(samples.clip(2))[:, None] / 2 + np.log(count) * ~among(prior.edges)
        self.locked = among(prior.fixed | prior.forbidden, either_way=True)
        self._toggle(
            [(source, target) for target, own in enumerate(graph.parents) for source in own]
        )

    def to_top(self) -> None:
        """Make every improving move that does not touch the same molecule as a better one."""
        blocked, unturnable = self.locked.copy(), self.locked | ~self.can_turn
        while True:
            gains = self._gains()
            turns = np.where(
                self.active & ~unturnable, gains + gains.ravel()[self.opposite], -np.inf
            )
            gains = np.where(blocked, -np.inf, gains)
            options = np.maximum(gains, turns)
            slot, best = options.argmax(axis=1), options.max(axis=1)
            targets = np.flatnonzero(best > 1e-6)
            if not len(targets):
                return
            targets = targets[np.argsort(-best[targets], kind="stable")]
            at = (targets, slot[targets])
            moves = zip(
                *(a.tolist() for a in (self.candidates[at], *at, turns[at] > gains[at])),
                strict=True,
            )
            touched: set[int] = set()
            changed: list[Edge] = []
            for source, target, place, turn in moves:
                if target in touched or source in touched:
                    continue
                if edges := self._try(source, target, turn):
                    touched.update((source, target))
                    changed += edges
                elif turn:
                    unturnable[target, place] = True
                else:
                    blocked[target, place] = True
            self._toggle(changed)

    def shake(self, rng: np.random.Generator) -> None:
        """Turn covered edges at random. The score is the same, but other moves open up."""
        parents, changed = self.graph.parents, []
        free = (
            self.active
            & self.can_turn
            & ~self.locked
            & (self.cost == self.cost.ravel()[self.opposite])
        )
        targets, slots = np.nonzero(free & (rng.random(free.shape) < 0.6))
        for source, target in zip(
            self.candidates[targets, slots].tolist(), targets.tolist(), strict=True
        ):
            if parents[target] == parents[source] | {source}:
                changed += [(source, target), (target, source)]
                self.graph.toggle(changed[-2:])
        self._toggle(changed)

    def loosen(self, rng: np.random.Generator) -> None:
        """Undo some triangles, which are what a wrongly turned edge leaves behind."""
        parents, dropped = self.graph.parents, set()
        for target in np.flatnonzero(rng.random(len(parents)) < LOOSENED).tolist():
            for source in parents[target]:
                for shared in parents[source] & parents[target]:
                    dropped |= {(source, target), (shared, target), (shared, source)}
        free = [(s, t) for s, t in sorted(dropped) if not self.locked[t, self.slots[t][s]]]
        self.graph.toggle(free)
        self._toggle(free)

    def _try(self, source: int, target: int, turn: bool) -> list[Edge]:
        """Make a move unless it closes a cycle, and return the edges added or removed."""
        parents = self.graph.parents
        if turn and self.graph.leads(source, target):
            return []
        if source not in parents[target] and (
            target in parents[source] or self.graph.leads(target, source)
        ):
            return []
        changed = [(source, target), (target, source)][: 1 + turn]
        self.graph.toggle(changed)
        return changed

    def _gains(self) -> np.ndarray:
        """Molecules × slots: the change in score from adding or dropping that candidate."""
        pivots = np.einsum("ijj->ij", self.swept)
        explained = self.swept[:, :-1, -1] ** 2 / pivots[:, :-1] / pivots[:, -1:]
        gains = -self.samples[:, None] / 2 * np.log1p(-explained.clip(max=1 - 1e-9))
        room = self.active.sum(axis=1) < np.minimum(MOST_PARENTS, self.samples / 4)
        return np.where(
            self.active, gains + self.cost, np.where(room[:, None], gains - self.cost, -np.inf)
        )

    def _toggle(self, edges: list[Edge]) -> None:
        pairs = [(target, self.slots[target][source]) for source, target in edges]
        targets, slots = np.array(pairs, dtype=int).reshape(-1, 2).T
        while len(targets):
            first = np.unique(targets, return_index=True)[1]
            self._sweep(targets[first], slots[first])
            targets, slots = np.delete(targets, first), np.delete(slots, first)

    def _sweep(self, targets: np.ndarray, slots: np.ndarray) -> None:
        matrices, each = self.swept[targets], np.arange(len(targets))
        column = matrices[each, slots]
        pivot = column[each, slots, None]
        matrices -= column[:, :, None] * (column / pivot)[:, None]
        matrices[each, slots] = matrices[each, :, slots] = column / np.abs(pivot)
        matrices[each, slots, slots] = -1 / pivot[:, 0]
        self.swept[targets] = matrices
        self.active[targets, slots] ^= True

    def residuals(self) -> np.ndarray:
        residuals, weights = self.profiles.copy(), self.swept[:, :-1, -1]
        for slot, active in enumerate(self.active.T):
            residuals[active] -= (
                weights[active, slot, None] * self.profiles[self.candidates[active, slot]]
            )
        return residuals

    def edges(self) -> dict[Edge, float]:
        targets, slots = np.nonzero(self.active)
        ends = zip(self.candidates[targets, slots].tolist(), targets.tolist(), strict=True)
        return dict(zip(ends, self.swept[targets, slots, -1].tolist(), strict=True))
