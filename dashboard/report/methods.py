"""A methods paragraph, built from what was really run."""

from collections.abc import Iterator

from modeling import Model
from modeling.analysis import pathways, support
from modeling.analysis.panel_design import PanelDesign
from modeling.evaluation.result import Evaluation
from modeling.knowledge.pathways import GeneSets
from modeling.study.transforms import AS_GIVEN, COMPOSITIONS, COUNTS, INTENSITIES
from modeling.wording import count

TRANSFORMS = {
    COUNTS: "corrected for sequencing depth and log2-transformed",
    INTENSITIES: "log2-transformed",
    COMPOSITIONS: "brought to a common total and log2-transformed",
    AS_GIVEN: "used as given",
}


def methods(
    model: Model,
    evaluation: Evaluation | None,
    panel: PanelDesign | None,
    gene_sets: GeneSets | None,
) -> str:
    said = [*_data(model), *_network(model), *_calibration(model), *_ranking(model, gene_sets)]
    said += evaluation.notes if evaluation else []
    if panel:
        said.append(
            "A panel was chosen greedily by expected information about the outcome, and again "
            "inside each fold to measure its accuracy."
        )
    return " ".join(said)


def settings(model: Model) -> dict[str, str]:
    chosen, preparation = model.settings, model.settings.preparation

    def listed(choice: dict[str, tuple[str, ...]]) -> str:
        return "; ".join(f"{name}: {', '.join(values)}" for name, values in choice.items())

    rows = {
        "Structure": chosen.structure.upper(),
        "Number of modules": str(chosen.modules or "chosen from the data")
        * bool(len(model.modules)),
        "Molecules moved between modules": str(len(chosen.moves) or ""),
        "Time": "used" if model.has_time else "not used",
        "Host answered for": model.target_host * bool(model.transfer),
        "Columns as evidence": ", ".join(chosen.clinical),
        "Adjusted for": ", ".join(preparation.adjust),
        "Subset": listed(preparation.subset),
        "Controls": f"{listed(preparation.controls)} ({preparation.controls_as})"
        * bool(preparation.controls),
        "Seed": str(chosen.seed),
        "Versions": ", ".join(f"{name} {v}" for name, v in model.provenance.versions.items()),
    }
    return {name: value for name, value in rows.items() if value}


def _data(model: Model) -> Iterator[str]:
    provenance, adjusted = model.provenance, model.settings.preparation.adjust
    samples = count(int(provenance.outcomes["samples"].sum()), "sample")
    yield (
        f"We analysed {count(len(model.molecules), 'molecule')} in {samples} with CROM3TOP "
        f"{provenance.versions['crom3top']} (seed {model.settings.seed})."
    )
    for kind, layers in provenance.layers.groupby("transform")["layer"]:
        yield f"Values of {', '.join(layers.unique())} were {TRANSFORMS[str(kind)]}."
    regressed = f"adjusted for {', '.join(adjusted)} by linear regression and " * bool(adjusted)
    yield f"Each molecule was {regressed}standardised{' within each host' * bool(model.transfer)}."


def _network(model: Model) -> Iterator[str]:
    causes = [name for name in ("pathogen", "host") if len(model.variables[name]) > 1]
    if model.settings.structure == "b0":
        causes = []
    elif model.has_load:
        causes.append("pathogen load")
    acted_on = "each molecule"
    if modules := len(model.modules):
        yield (
            f"Molecules were grouped into {count(modules, 'module')} by Ward's clustering on "
            "√(1 − r²), each molecule then joining the module it followed best, or none."
        )
        acted_on = "the modules' hidden activities"
    edges = f", with {count(len(model.edges), 'edge')} between molecules" * bool(len(model.edges))
    yield (
        f"We fitted a conditional Gaussian Bayesian network (structure "
        f"{model.settings.structure.upper()}) in which {', '.join(['the outcome', *causes])} acted "
        f"on {acted_on}{edges}."
    )
    if model.has_time:
        yield "Subjects were followed through time by a switching linear dynamical system."
    if model.transfer:
        yield model.transfer.sentence
    if model.predictor.signatures:
        yield (
            "Two ridge regressions on the measured molecules, one weighting them by their F "
            "statistics, voted beside the network."
        )


def _calibration(model: Model) -> Iterator[str]:
    if not model.accuracy:
        yield "There were too few subjects to check the model on held-out ones."
        return
    whole = "groups of subjects" if model.provenance.grouped else "subjects"
    yield (
        f"Probabilities were calibrated by {model.provenance.folds}-fold cross-validation over "
        f"whole {whole}, with scaling, modules and parameters learned inside each fold."
    )


def _ranking(model: Model, gene_sets: GeneSets | None) -> Iterator[str]:
    yield (
        "Molecules were ranked by the Kullback–Leibler divergence between their fitted "
        f"distributions in the outcomes{', at equal load' * model.has_load}."
    )
    if model.support:
        yield (
            f"False discovery rates are from up to {support.SHUFFLES} permutations of subjects or "
            f"groups, and likely ranks from {support.RESAMPLES} reweightings of them."
        )
    if not pathways.mismatch(model.molecules, model.variables["host"], gene_sets):
        yield (
            f"{'Our own gene sets' if gene_sets else 'Reactome pathways'} were tested "
            "hypergeometrically against the measured molecules, with Benjamini and Hochberg's "
            "correction."
        )
