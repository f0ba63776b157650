"""A designed panel: which molecules, how many are enough, and how well they did."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from modeling import archive
from modeling.analysis.accuracy import Accuracy

MOST_MOLECULES = 20
KEPT = 0.95  # of the AUC's lead over chance, for a panel to be enough


@dataclass(frozen=True, eq=False)
class PanelDesign:
    """The panel of each size is the first so many `molecules`."""

    layer: str | None
    molecules: pd.DataFrame  # molecule, layer, id, bits; chosen on all subjects
    sizes: tuple[int, ...]
    accuracies: tuple[Accuracy, ...]  # of each size, chosen and calibrated without those it called
    at_usual_depth: tuple[Accuracy, ...]  # the same, were counts corrected; empty without counts
    everything: Accuracy  # all molecules of all layers, on the same folds

    @property
    def curve(self) -> pd.DataFrame:
        """size, and the `scores` of each."""
        table = scores(self.accuracies)
        table.insert(0, "size", self.sizes)
        if self.at_usual_depth:
            table["auc_at_usual_depth"] = [own.auc for own in self.at_usual_depth]
        return table

    @property
    def size(self) -> int:
        """The fewest molecules that are enough, or 0 if no panel beats chance.

        Where none comes close to all molecules, it is the fewest that come close to the best panel.
        """
        beats = np.array([own.beats_chance for own in self.accuracies], bool)
        # Among many sizes one can pass by luck, so half of the larger ones must pass too.
        sound = [at for at in np.flatnonzero(beats) if beats[at:].mean() > 0.5]
        # Where all molecules together fail, every size must pass.
        needed = min(2, len(beats)) if self.everything.beats_chance else len(beats)
        if not sound or beats.sum() < needed:
            return 0
        aim = max((self.accuracies[at] for at in sound), key=lambda own: own.auc)
        if self.everything.beats_chance and _keeps(aim, self.everything):
            aim = self.everything
        return next(self.sizes[at] for at in sound if _keeps(self.accuracies[at], aim))

    @property
    def sentence(self) -> str:
        source = f" from {self.layer}" * bool(self.layer)
        whole = f"AUC {self.everything.auc:.2f}"
        if not (size := self.size):
            others = f"All molecules together did ({whole})."
            return (
                f"On subjects it had not seen, no panel{source} did reliably better than chance. "
                + (others if self.everything.beats_chance else "Nor did all molecules together.")
            )
        own = self.accuracies[self.sizes.index(size)]
        low, high = own.auc_interval
        panel = f"A panel of {size} molecule{'s' * (size > 1)}{source}"
        result = f"AUC {own.auc:.2f} (between {low:.2f} and {high:.2f}) on held-out subjects"
        if not self.everything.beats_chance:
            return f"{panel} gave {result}. It may be luck: all molecules did not beat chance."
        if _keeps(own, self.everything):
            return f"{panel} keeps most of the accuracy: {result}, against {whole} with all."
        return (
            f"No panel of up to {self.sizes[-1]} keeps most of the accuracy of all molecules "
            f"({whole}). {panel} gave {result}, and more added little."
        )

    @property
    def depth_note(self) -> str | None:
        if not self.at_usual_depth or not self.size:
            return None
        corrected = self.at_usual_depth[self.sizes.index(self.size)]
        return (
            "A few counts cannot show a sample's sequencing depth, so these were left uncorrected. "
            f"Brought to the usual depth, as by reference genes, they gave AUC {corrected.auc:.2f}."
        )

    def table(self) -> pd.DataFrame:
        """The molecules, each with the scores of the panel that ends at it; then all molecules."""
        size = pd.Series(self.molecules.index + 1, name="size")
        own = pd.concat([size, self.molecules], axis=1).assign(in_panel=size <= self.size)
        whole = scores((self.everything,)).assign(molecule="(all molecules)")
        guess = {"molecule": "(base rate)", "auc": 0.5, "log_loss": self.everything.base_log_loss}
        rows = [own.merge(self.curve, on="size", how="left"), whole, pd.DataFrame([guess])]
        return pd.concat(rows, ignore_index=True).astype({"size": "Int64"})

    def save(self, path: str | Path) -> None:
        archive.save(self, path)


def scores(accuracies: tuple[Accuracy, ...]) -> pd.DataFrame:
    """A row each. The AUC's interval is 90%, and `right` the share of calls that were."""
    return pd.DataFrame(
        [(a.auc, *a.auc_interval, a.log_loss, a.right, a.beats_chance) for a in accuracies],
        columns=["auc", "auc_low", "auc_high", "log_loss", "right", "beats_chance"],
    )


def load_panel(path: str | Path) -> PanelDesign:
    return archive.load(PanelDesign, path)


def _keeps(panel: Accuracy, aim: Accuracy) -> bool:
    return panel.auc - 0.5 >= KEPT * (aim.auc - 0.5)
