"""Commands that ask a fitted model."""

import json
from pathlib import Path
from typing import Any

import click

import modeling
from dashboard.commands.options import (
    PATH,
    Earlier,
    earlier_visits,
    evidence_pairs,
    model_file,
    pairs,
    read_aloud,
    visits,
)
from dashboard.commands.printing import print_table, say


@click.command()
@model_file
@click.argument("study", type=PATH)
@click.option("--align", is_flag=True, help="Scale this cohort on its own mean and spread.")
def predict(model: Path, study: Path, align: bool) -> None:
    """Each sample's probability of each outcome."""
    table = modeling.load_model(model).predict(read_aloud(study), align=align)
    if warned := int((table["warning"] != "").sum()):
        say(f"Samples with a warning in the last column: {warned}.")
    print_table(table)


@click.command()
@model_file
@evidence_pairs
@earlier_visits
@click.option("--cut", nargs=2, multiple=True, metavar="SOURCE TARGET", help="Knock out an edge.")
@click.option("--clamp", multiple=True, metavar="NAME=VALUE", help="Hold a molecule or module.")
@click.option("--expect", multiple=True, metavar="NAME", help="A molecule, module or the load.")
def query(
    model: Path,
    evidence: tuple[str, ...],
    earlier: Earlier,
    cut: tuple[tuple[str, str], ...],
    clamp: tuple[str, ...],
    expect: tuple[str, ...],
) -> None:
    """P(outcome | evidence). A value is in the table's units, or low or high."""
    fitted, given = modeling.load_model(model), pairs(evidence)
    answer = fitted.query(given, visits(earlier))
    result: dict[str, Any] = {"probabilities": answer.probabilities, "intervals": answer.intervals}
    if cut or clamp:
        knocked = fitted.experiment(given, visits(earlier)).run(cut, pairs(clamp))
        result = {"probabilities": knocked.after, "before": knocked.before}
        result |= {
            n: getattr(knocked, n) for n in ("delta_log_odds", "rests_on", "direction_assumed")
        }
    result |= {"base_rates": answer.base_rates, "warnings": answer.warnings}
    if fitted.has_time:
        result["now"] = answer.now
    if len(fitted.variables["pathogen"]) > 1:
        result["pathogen"] = answer.probabilities_of("pathogen")
    if expect:
        result["expected"] = answer.expected(list(dict.fromkeys(expect))).to_dict("index")
    say(*answer.warnings)
    click.echo(json.dumps(result, indent=2))


@click.command()
@model_file
@click.option("--of-modules", is_flag=True, help="Rank the modules.")
@click.option("--state", metavar="OUTCOME", help="Rank for this outcome against the others.")
@click.option("--host", help="Rank in this host, and not the target.")
@click.option("--time", help="Rank at this time of a time course.")
def rank(model: Path, of_modules: bool, **where: str | None) -> None:
    """The key molecules by KL divergence, best first."""
    fitted = modeling.load_model(model)
    if fitted.accuracy and not fitted.accuracy.beats_chance:
        say(fitted.accuracy.sentence)
    print_table((fitted.rank_modules if of_modules else fitted.rank)(**where))


@click.command()
@model_file
@evidence_pairs
@earlier_visits
def knockout(model: Path, evidence: tuple[str, ...], earlier: Earlier) -> None:
    """Cut each edge in turn, largest effect first. Positive is toward tolerant."""
    experiment = modeling.load_model(model).experiment(pairs(evidence), visits(earlier))
    say(*experiment.answer.warnings)
    print_table(experiment.screen)


@click.command()
@model_file
@evidence_pairs
@click.option("--to", required=True, metavar="HOST", help="The host whose profile is wanted.")
def translate(model: Path, evidence: tuple[str, ...], to: str) -> None:
    """The profile expected in another host. Give host=NAME with the evidence."""
    print_table(modeling.load_model(model).translate(pairs(evidence), to))
