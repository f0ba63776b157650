"""The user's choices about what is fitted: which samples, on what scale, adjusted for what."""

from dataclasses import dataclass, field

LEFT_OUT, BASELINE, OWN_STATE = "left-out", "baseline", "own-state"
CONTROL_USES = (LEFT_OUT, BASELINE, OWN_STATE)


@dataclass(frozen=True)
class Preparation:
    """`subset` and `controls` map a column of the sample sheet to some of its values."""

    transforms: dict[str, str] = field(default_factory=dict)  # LAYER or HOST:LAYER -> its kind
    subset: dict[str, tuple[str, ...]] = field(default_factory=dict)  # only these are fitted
    controls: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the uninfected samples
    controls_as: str = LEFT_OUT
    adjust: tuple[str, ...] = ()  # columns such as batch, sex or age
