"""Finding modules: molecules that follow one hidden activity, with either sign.

Ward's clustering on the information distance √(1 - r²) proposes modules, a penalised one-factor
likelihood says where to cut the tree, and every molecule then joins the module it follows best, or
the background.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # its clustering loads on first use, which asking a saved model never needs
from scipy import sparse, special

CLUSTERED = 2500  # molecules in the tree; the rest are assigned afterwards
MOST_MODULES = 120  # chosen automatically; the user may ask for more
SMALLEST = 3
ROUNDS = 4
BACKGROUND = -1


@dataclass(frozen=True, eq=False)
class Clusters:
    assignment: np.ndarray  # molecules; a module's position, or BACKGROUND
    strength: np.ndarray  # molecules; correlation with the module's activity
    activities: np.ndarray  # modules × samples, standardised


def cluster(
    values: np.ndarray,
    weights: np.ndarray,
    layers: list[np.ndarray],
    count: int | None,
    seed: int,
    measured: np.ndarray | None = None,
) -> Clusters:
    """Modules of standardised samples × molecules (NaN is missing), largest first.

    `measured` counts each molecule's real values, if some of those given were filled in.
    """
    measured = (~np.isnan(values)).sum(axis=0) if measured is None else measured
    root = np.sqrt(weights)
    profiles = _unit(np.nan_to_num(values.T) * root).astype(np.float32)
    chosen = _share_out([at[profiles[at].any(axis=1)] for at in layers], seed)
    assignment, activities = _search(profiles, measured, chosen, count)
    sizes = np.bincount(assignment[assignment >= 0], minlength=1)
    if len(profiles) >= 200 and sizes.max() > len(profiles) / 2:
        # Something that moves most molecules, such as a batch, hides the modules beneath it.
        shared = activities[sizes.argmax()]
        beneath = _unit(profiles - np.outer(profiles @ shared, shared))
        assignment, activities = _search(beneath, measured - 1, chosen, count)
    return _describe(profiles, assignment, activities, root)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.einsum("...i,...i->...", rows, rows)).clip(1e-12)[..., None]


def _share_out(layers: list[np.ndarray], seed: int) -> np.ndarray:
    """Molecules for the tree: small layers whole, and equal shares of the large ones."""
    rng, chosen, room = np.random.default_rng(seed), [], CLUSTERED
    for left, members in zip(range(len(layers), 0, -1), sorted(layers, key=len), strict=True):
        chosen.append(rng.permutation(members)[: room // left])
        room -= len(chosen[-1])
    return np.sort(np.concatenate(chosen))


def _search(
    profiles: np.ndarray, measured: np.ndarray, chosen: np.ndarray, count: int | None
) -> tuple[np.ndarray, np.ndarray]:
    assignment = np.full(len(profiles), BACKGROUND)
    shared = profiles[chosen] @ profiles[chosen].T
    shared *= shared
    np.fill_diagonal(shared, 0)
    # A molecule with no better partner than chance would give only blurs the tree.
    best = shared.max(axis=1, initial=0)
    chance = special.betaincc(0.5, (measured[chosen] - 2).clip(1) / 2, best.clip(max=1))
    linked = np.flatnonzero(chance * len(chosen) < 0.1)
    if count and len(linked) < SMALLEST * count:
        linked = np.argsort(-best, kind="stable")[: SMALLEST * count]
    if len(linked) < 2:
        return assignment, profiles[:0]
    pairs = np.concatenate([shared[row].take(linked[i + 1 :]) for i, row in enumerate(linked)])
    distances = np.sqrt((1 - pairs).clip(0))
    members = chosen[linked]
    groups = _cut(
        scipy.cluster.hierarchy.linkage(distances, "ward"),
        profiles[members],
        measured[members],
        count,
        len(chosen),
    )
    for module, (group, _) in enumerate(groups):
        assignment[members[group]] = module
    activities = np.array([activity for _, activity in groups])
    for _ in range(ROUNDS):
        if len(activities):
            assignment, activities = _reassign(
                profiles, measured, assignment, activities, bool(count)
            )
    return assignment, activities


def _cut(
    tree: np.ndarray, profiles: np.ndarray, measured: np.ndarray, count: int | None, total: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each module's members and activity, at `count` modules or at the best-scoring cut."""
    leaves, order = len(profiles), scipy.cluster.hierarchy.leaves_list(tree)
    sizes = np.concatenate([np.ones(leaves), tree[:, 3]]).astype(int)
    profiles, measured = profiles[order], measured[order]

    def node(number: int, start: int) -> tuple[slice, np.ndarray, float]:
        span = slice(start, start + sizes[number])
        return span, *_one_factor(profiles[span], measured[span], total)

    current = {2 * leaves - 2: node(2 * leaves - 2, 0)}
    cuts = [list(current.values())]
    for number in range(2 * leaves - 2, leaves - 1, -1)[: (count or MOST_MODULES) - 1]:
        left, right = tree[number - leaves, :2].astype(int)
        start = current.pop(number)[0].start
        current |= {left: node(left, start), right: node(right, start + sizes[left])}
        cuts.append(list(current.values()))
    best = cuts[-1] if count else max(cuts, key=lambda cut: sum(score for *_, score in cut))
    return [(order[span], activity) for span, activity, score in best if count or score > 0]


def _one_factor(profiles: np.ndarray, measured: np.ndarray, total: int) -> tuple[np.ndarray, float]:
    """These molecules' first component, and its penalised log-likelihood over independence."""
    size, samples = len(profiles), measured.mean()
    activity = profiles[size // 2]
    for _ in range(4):
        activity = _unit(profiles @ activity @ profiles)
    if size < SMALLEST:
        return activity, 0.0
    correlations = (profiles @ activity).astype(float)
    explained = correlations @ correlations
    loadings = correlations * np.sqrt(max(1 - 1 / explained, 0) * size / (size - 1))
    noise = (1 - loadings**2).clip(1 / samples)
    signal = 1 + (loadings**2 / noise).sum()
    trace = (1 / noise).sum() - np.square((loadings / noise) @ profiles).sum() / signal
    gain = -samples / 2 * (np.log(noise).sum() + np.log(signal) + trace - size)
    return activity, max(gain - size * (np.log(samples) / 2 + np.log(total / size) + 1), 0.0)


def _reassign(
    profiles: np.ndarray,
    measured: np.ndarray,
    assignment: np.ndarray,
    activities: np.ndarray,
    keep_all: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Move each molecule to the module whose other members it follows best."""
    members, sums, own = _summed(profiles, assignment, activities)
    lengths = np.square(sums).sum(axis=1).clip(1e-12)
    overlap = profiles @ sums.T
    fits = np.square(overlap) / lengths
    at = (members, assignment[members])
    without = lengths[at[1]] - 2 * own * overlap[at] + own**2
    fits[at] = np.square(overlap[at] - own) / without.clip(1e-4)
    best = fits.argmax(axis=1)
    gain = -measured / 2 * np.log1p(-fits[np.arange(len(best)), best].clip(max=0.9999))
    penalty = np.log(measured.clip(2)) / 2 + np.log(len(sums)) + 1
    moved = np.where(gain > penalty, best, BACKGROUND)
    sizes = np.bincount(moved[moved >= 0], minlength=len(sums))
    if keep_all:  # the user asked for this many, so a fading module holds on to its core
        for module in np.flatnonzero(sizes < SMALLEST):
            core = np.flatnonzero(assignment == module)
            moved[core[np.argsort(-fits[core, module])[:SMALLEST]]] = module
        sizes = np.bincount(moved[moved >= 0], minlength=len(sums))
    kept = sizes >= (1 if keep_all else SMALLEST)
    moved = np.append(np.where(kept, np.cumsum(kept) - 1, BACKGROUND), BACKGROUND)[moved]
    return moved, _unit(_summed(profiles, moved, _unit(sums[kept]))[1])


def _summed(
    profiles: np.ndarray, assignment: np.ndarray, activities: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The assigned molecules, each module's loading-weighted sum of them, and their loadings."""
    members = np.flatnonzero(assignment >= 0)
    own = np.einsum("ij,ij->i", profiles[members], activities[assignment[members]])
    shape = (len(activities), len(profiles))
    return members, sparse.csr_array((own, (assignment[members], members)), shape) @ profiles, own


def _describe(
    profiles: np.ndarray, assignment: np.ndarray, activities: np.ndarray, root: np.ndarray
) -> Clusters:
    """Number the modules by size, and sign each so that most of its members rise with it."""
    strength = np.zeros(len(profiles))
    if not len(activities):
        return Clusters(assignment, strength, np.zeros((0, len(root))))
    members, _, own = _summed(profiles, assignment, activities)
    modules = assignment[members]
    signs = np.where(np.bincount(modules, own, len(activities)) < 0, -1, 1)
    strength[members] = own * signs[modules]
    order = np.argsort(-np.bincount(modules, minlength=len(activities)), kind="stable")
    assignment = np.append(np.argsort(order), BACKGROUND)[assignment]
    scaled = activities * signs[:, None] / root * np.linalg.norm(root)
    return Clusters(assignment, strength, scaled[order])
