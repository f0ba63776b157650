"""A small simulated study of a target host, beside a larger one of another species."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.simulation.planted import plant, simulate
from modeling.study.study import Study

RELATIONS = ("related", "partly related", "unrelated", "reversed")
SOURCE_SUBJECTS, TEST_SUBJECTS = 60, 200
DRIFT = 0.3  # how far a related host's effects stray, in standard deviations


def related_hosts(subjects: int, relation: str, seed: int) -> tuple[Study, Study, Study]:
    """The target's study, the other host's, and fresh target subjects; in each host's units."""
    target, rng = plant(300, modules=15, drivers=3, seed=seed), np.random.default_rng([seed, 5])
    effects = target.by_outcome[1]
    theirs = {
        "related": effects + rng.normal(0, DRIFT, len(effects)),
        "partly related": effects + rng.normal(0, 3 * DRIFT, len(effects)),
        "unrelated": np.roll(effects, len(effects) // 2),
        "reversed": -effects,
    }[relation]
    source = replace(target, by_outcome=np.outer([0, 1], theirs))
    units = {host: (rng.normal(8, 1, 300), rng.normal(0, 0.3, 300)) for host in ("human", "other")}

    def study(host: str, count: int, draw: int) -> Study:
        drawn = simulate(target if host == "human" else source, count, 3 * seed + draw).study
        table = drawn.layers["transcriptome"] * np.exp(units[host][1]) + units[host][0]
        samples = drawn.samples.assign(host=host)
        return Study(f"Simulated {host} study", samples, {"transcriptome": table}, drawn.network)

    return (
        study("human", subjects, 0),
        study("other", SOURCE_SUBJECTS, 1),
        study("human", TEST_SUBJECTS, 2),
    )


def pooled(target: Study, source: Study, rescale: bool) -> Study:
    """The source's samples passed off as the target's, as they are or put on its scale."""
    ours, theirs = (study.layers["transcriptome"] for study in (target, source))
    moved = (
        (theirs - theirs.mean()) / theirs.std() * ours.std() + ours.mean() if rescale else theirs
    )
    samples = pd.concat([target.samples, source.samples.add_prefix("other ", axis=0)])
    table = pd.concat([ours, moved.add_prefix("other ", axis=0)])
    return replace(target, samples=samples.assign(host="human"), layers={"transcriptome": table})
