"""A joined study with the choices that prepare it, and what follows from them, worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from pydantic import TypeAdapter

from dashboard.workspace.hosts import hosts_of
from modeling import InputError
from modeling.analysis.cautions import Caution, cautions
from modeling.cache import bounded
from modeling.study import Study
from modeling.study.preparation import Preparation, layer_transforms, prepare

REFUSED = "refused"

_json = TypeAdapter(Preparation)


@dataclass(frozen=True, eq=False)
class Plan:
    whole: Study
    preparation: Preparation

    @cached_property
    def prepared(self) -> Study:
        return prepare(self.whole, self.preparation)

    @cached_property
    def intended(self) -> Study:
        """The prepared study; while a choice does not suit the data, the whole one."""
        try:
            return self.prepared
        except InputError:
            return self.whole

    @cached_property
    def transforms(self) -> pd.DataFrame:
        """As a fit would take them, but by host even if the subset leaves only one."""
        table = layer_transforms(self.intended, self.preparation)
        if len(hosts_of(self.whole)) > 1:
            table["key"] = table["host"] + ":" + table["layer"]
        return table

    @cached_property
    def cautions(self) -> list[Caution]:
        try:
            return cautions(self.whole, self.preparation)
        except InputError as error:
            return [Caution(REFUSED, str(error))]

    def with_transform(self, key: str, kind: str) -> Preparation:
        """The recognised kind is not stored, so that choosing it again undoes a change."""
        row = self.transforms.set_index("key").loc[key]
        others = {k: chosen for k, chosen in self.preparation.transforms.items() if k != key}
        undone = replace(self.preparation, transforms=others)
        if (undone.transform_of(str(row["host"]), str(row["layer"])) or row["recognised"]) == kind:
            return undone
        return replace(undone, transforms=others | {key: kind})

    def origin(self, sample: str, several: bool) -> tuple[str | None, str]:
        """A joined sample's study, and its id there: joining marks ids that studies share."""
        if sample not in self.whole.samples.index:
            raise InputError(f"The sample “{sample}” is no longer in use. Reload the page.")
        if not several:
            return None, sample
        name = str(self.whole.samples.loc[sample, "study"])
        return name, sample.removesuffix(f" ({name})")


def plan_for(study: Study, preparation: Preparation) -> Plan:
    return _plan(study, _json.dump_json(preparation))


@bounded
def _plan(study: Study, preparation: bytes) -> Plan:
    return Plan(study, _json.validate_json(preparation))
