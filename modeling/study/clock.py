"""Putting every host's times on the target host's clock."""

from dataclasses import dataclass

import numpy as np

from modeling.knowledge.hosts import species
from modeling.study.study import Study
from modeling.study.times import HOURS, read_times


@dataclass(frozen=True, eq=False)
class Clock:
    """Species run at their own pace, so each one's study is stretched to the target's length."""

    unit: str  # the target's
    units: tuple[str, ...]  # each host's
    paces: np.ndarray  # hosts; target time for each of the host's units

    @classmethod
    def learn(cls, study: Study, hosts: np.ndarray, names: tuple[str, ...], target: int) -> "Clock":
        own = [read_times(study.select(hosts == host)) for host in range(len(names))]
        lengths = [np.nanmax(np.abs(times.values), initial=0) for times in own]
        unit, paces = own[target].unit, np.ones(len(names))
        for host, times in enumerate(own):
            if species(names[host]) == species(names[target]) and bool(unit) == bool(times.unit):
                paces[host] = HOURS.get(times.unit, 1) / HOURS.get(unit, 1)
            elif lengths[host] and lengths[target]:
                paces[host] = lengths[target] / lengths[host]
        return cls(unit, tuple(times.unit for times in own), paces)

    def read(self, study: Study, hosts: np.ndarray) -> np.ndarray:
        """The sheet's times; a sample of unknown host (-1) is taken to keep the target's."""
        times = np.full(len(hosts), np.nan)
        for host in np.unique(hosts):
            unit, pace = (self.unit, 1) if host < 0 else (self.units[host], self.paces[host])
            # Rounded, so that a stretched last visit falls exactly on the target's.
            times[hosts == host] = (
                read_times(study.select(hosts == host), unit).values * pace
            ).round(9)
        return times
