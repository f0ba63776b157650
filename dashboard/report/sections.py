"""What the report says, section by section."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import pandas as pd

from dashboard.figures import evaluation as plots
from dashboard.figures.panel import accuracy_by_size
from dashboard.figures.pathways import pathway_bars
from dashboard.figures.words import auc
from dashboard.report.methods import methods, settings
from dashboard.report.parts import Part, Plots, Points, Said, Table
from modeling import Model
from modeling.analysis import pathways
from modeling.analysis.answer import UNCALIBRATED
from modeling.analysis.module_titles import module_titles
from modeling.analysis.panel_design import PanelDesign
from modeling.analysis.support import FALSE_DISCOVERY
from modeling.evaluation.result import Evaluation
from modeling.knowledge.pathways import GeneSets
from modeling.wording import count

MOLECULES, MODULES = 30, 12  # rows shown
EDITED = (
    "The network or the modules were edited after these checks were made. The parameters follow "
    "the edits; the accuracy and calibration are of the model before them."
)
NOT_CAUSAL = (
    "A knockout says that a profile would look more or less tolerant, not that the host would "
    "become so."
)


@dataclass(frozen=True, eq=False)
class Findings:
    """A model, and whatever else has been made from the same data and settings."""

    title: str
    model: Model
    evaluation: Evaluation | None = None
    panel: PanelDesign | None = None
    gene_sets: GeneSets | None = None  # in place of Reactome
    titles: Mapping[str, str] | None = None  # of modules; by default, from their pathways
    scenarios: pd.DataFrame = field(default_factory=pd.DataFrame)  # a column of text each
    simulated: bool = False


def sections(findings: Findings) -> dict[str, list[Part]]:
    model, titles = findings.model, findings.titles
    if titles is None:
        titles = module_titles(model.modules, model.variables["host"], findings.gene_sets)
    ranking = model.rank()
    every = {
        "Accuracy": _accuracy(model, findings.evaluation),
        "Key molecules": _key_molecules(model, ranking, titles),
        "Modules": _modules(model, titles),
        "Pathways": _pathways(model, ranking, findings.gene_sets),
        "Panel": _panel(findings.panel),
        "Scenarios": _scenarios(findings.scenarios),
        "Data": _data(model),
        "Methods": _methods(findings),
    }
    return {name: parts for name, own in every.items() if (parts := list(own))}


def _accuracy(model: Model, evaluation: Evaluation | None) -> Iterator[Part]:
    checked = evaluation or model.accuracy
    yield Said(checked.sentence if checked else UNCALIBRATED, "verdict")
    yield from (Said(text, "caution") for text in model.provenance.cautions)
    if model.calibration_due and not evaluation:
        yield Said(EDITED, "caution")
    if not (accuracy := evaluation.accuracy if evaluation else model.accuracy):
        return
    yield (
        f"Held-out log loss was {accuracy.log_loss:.2f}, against {accuracy.base_log_loss:.2f} for "
        "always giving the base rate. Intervals are 90%, over resampled subjects or groups."
    )
    calls = evaluation.calls_of() if evaluation else model.held_out
    drawn = {"ROC": plots.roc, "Calibration": plots.calibration, "Calls": plots.confusion}
    yield Plots({name: plot(calls, model.labels) for name, plot in drawn.items()})
    if evaluation is None:
        yield Said(
            "No comparison with other methods or permutation test is in this report.", "small"
        )
        return
    if evaluation.permutations:
        yield evaluation.permutations.sentence
    yield evaluation.comparison
    yield Table.of(
        evaluation.table.assign(auc=evaluation.table["auc"].map(auc)),
        label="Method",
        auc="AUC",
        log_loss=("Log loss", ".3f"),
        brier=("Brier score", ".3f"),
        verdict="Against CROM3TOP",
    )


def _key_molecules(
    model: Model, ranking: pd.DataFrame, titles: Mapping[str, str]
) -> Iterator[Part]:
    if "fdr" in ranking:
        passing = count(int((ranking["fdr"] <= FALSE_DISCOVERY).sum()), "molecule")
        yield f"At a false discovery rate of {FALSE_DISCOVERY:.0%}: {passing} of {len(ranking):,}."
    if not (model.accuracy and model.accuracy.beats_chance):
        yield Said(
            "The model is not known to beat chance. Treat this ranking as a guess.", "caution"
        )
    top = _with_ranks(ranking.head(MOLECULES))
    yield Table.of(
        top.assign(module=[_named(module, titles) for module in top["module"]]),
        rank="Rank",
        molecule="Molecule",
        layer="Layer",
        module="Module",
        direction="Direction",
        kl_expression=("KL", ".2f"),
        fdr=("FDR", ".2g"),
        likely="Likely rank",
    )


def _modules(model: Model, titles: Mapping[str, str]) -> Iterator[Part]:
    if not len(model.modules):
        return
    top = _with_ranks(model.rank_modules().head(MODULES))
    members = model.modules.table().sort_values("strength", key=abs, ascending=False)
    typical = members.groupby("module")["molecule"].agg(lambda names: ", ".join(names.iloc[:6]))
    yield f"Of {count(len(model.modules), 'module')}, those that best tell the outcomes apart:"
    yield Table.of(
        top.assign(
            name=[_named(module, titles) for module in top["module"]],
            typical=top["module"].map(typical),
        ),
        name="Module",
        molecules=("Size", ","),
        direction="Direction",
        kl_expression=("KL", ".2f"),
        fdr=("FDR", ".2g"),
        typical="Most typical molecules",
    )


def _pathways(model: Model, ranking: pd.DataFrame, gene_sets: GeneSets | None) -> Iterator[Part]:
    among, top = (model.variables["host"], gene_sets), pathways.usual_top(len(ranking))
    if pathways.mismatch(model.molecules, *among):
        return
    yield pathways.coverage(model.molecules, *among)
    if len(found := pathways.top_pathways(ranking, *among, top)):
        yield Plots({f"Pathways of the top {top} molecules": pathway_bars(found)})
    else:
        yield f"No pathway is significant among the top {top} molecules."


def _panel(panel: PanelDesign | None) -> Iterator[Part]:
    if panel is None:
        return
    yield panel.sentence
    if panel.size:
        yield f"The panel: {', '.join(panel.molecules['molecule'].head(panel.size))}."
    if panel.depth_note:
        yield Said(panel.depth_note, "small")
    yield Plots({"Held-out accuracy by panel size": accuracy_by_size(panel)})


def _scenarios(scenarios: pd.DataFrame) -> Iterator[Part]:
    if not scenarios.empty:
        yield Table(["Scenario", *scenarios.columns], scenarios.reset_index().to_numpy().tolist())
        yield Said(NOT_CAUSAL, "small")


def _data(model: Model) -> Iterator[Part]:
    provenance = model.provenance
    host = {"host": "Host"} if len(model.variables["host"]) > 1 else {}
    words = {state: f"{state} ({word})" for state, word in model.labels.items()}
    outcomes = provenance.outcomes.replace({"outcome": words})
    yield Table.of(outcomes, **host, outcome="Outcome", subjects="Subjects", samples="Samples")
    yield Table.of(
        provenance.layers,
        **host,
        layer="Layer",
        transform="Read as",
        molecules=("Molecules", ","),
        samples=("Samples", ","),
        missing=("Missing", ".1%"),
    )
    yield Points([*provenance.reading, *model.notes])


def _methods(findings: Findings) -> Iterator[Part]:
    model = findings.model
    yield methods(model, findings.evaluation, findings.panel, findings.gene_sets)
    yield Said("Settings and versions", "heading")
    yield Table(["Setting", "Value"], [list(row) for row in settings(model).items()])


def _with_ranks(ranking: pd.DataFrame) -> pd.DataFrame:
    if "rank_low" in ranking:
        ends = zip(ranking["rank_low"], ranking["rank_high"], strict=True)
        ranking = ranking.assign(likely=[f"{low:,.0f}–{high:,.0f}" for low, high in ends])
    return ranking.assign(rank=ranking.index + 1)


def _named(module: str, titles: Mapping[str, str]) -> str:
    return f"{titles[module]} ({module})" if module in titles else module
