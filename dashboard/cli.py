"""The `crom3top` command. Tables go to standard output, notes to standard error.

Each command imports what it needs, so that `--help` is instant.
"""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import modeling
from dashboard.printing import print_table, say
from dashboard.read import read as read_command
from modeling import InputError

if TYPE_CHECKING:
    from modeling import Study

PATH = click.Path(path_type=Path)
TRANSFORMS = "KIND is counts, intensities, compositions or as-given."
Words = tuple[str, ...]
Earlier = tuple[tuple[str, str], ...]
Decorator = Callable[[Callable[..., None]], Callable[..., None]]
model_file: Decorator = click.argument("model", type=PATH)
evidence_pairs: Decorator = click.argument("evidence", nargs=-1, metavar="[NAME=VALUE]...")
earlier_visits: Decorator = click.option(
    "--earlier", multiple=True, metavar="TIME NAME=VALUE", nargs=2, help="From an earlier visit."
)
seeded: Decorator = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
module_count: Decorator = click.option(
    "--modules", type=int, metavar="K", help="How many; by default, as many as the data supports."
)


def prepared(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say what is fitted, passed on as one `preparation`."""

    @click.option("--transform", multiple=True, metavar="LAYER=KIND", help=TRANSFORMS)
    @click.option("--subset", multiple=True, metavar="COLUMN=VALUE", help="Only these samples.")
    @click.option("--controls", multiple=True, metavar="COLUMN=VALUE", help="Uninfected samples.")
    @click.option(
        "--controls-as",
        type=click.Choice(["left-out", "baseline", "own-state"]),
        default="left-out",
        show_default=True,
    )
    @click.option("--adjust", multiple=True, metavar="COLUMN", help="Batch, sex or age, say.")
    @wraps(command)
    def with_preparation(
        transform: Words,
        subset: Words,
        controls: Words,
        controls_as: str,
        adjust: Words,
        **rest: Any,
    ) -> None:
        transforms = {layer: kind.replace("-", " ") for layer, kind in _pairs(transform).items()}
        chosen = transforms, _grouped(subset), _grouped(controls), controls_as, adjust
        command(preparation=modeling.Preparation(*chosen), **rest)

    return with_preparation


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(package_name="crom3top")
@click.pass_context
def main(context: click.Context) -> None:
    """Ask why some infected hosts stay well. With no command, opens the dashboard."""
    # The matrices are small: threads inside each product only wait on each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True)
@click.option("--home", type=PATH, help="The folder that holds the projects.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def serve(host: str, port: int, home: Path | None, no_browser: bool) -> None:
    """Open the dashboard."""
    from dashboard import server

    server.serve(host, port, home, not no_browser)


@main.command()
@click.argument("studies", type=PATH, nargs=-1, required=True, metavar="STUDY...")
@click.option("-o", "--output", type=PATH, required=True, help="The model file to write.")
@click.option("--structure", type=click.Choice(["b0", "b1", "b2", "b3"], False), default="b3")
@module_count
@click.option("--network", metavar="FILE|none", help="In place of the study's or the bundled one.")
@click.option("--target-host", metavar="NAME", help="The host to answer for, of several.")
@click.option("--static", is_flag=True, help="Leave the sheet's times unused.")
@click.option("--outcome", default="outcome", metavar="COLUMN", help="The column of outcomes.")
@click.option("--tolerant", metavar="LABEL", help="The outcome that means tolerant.")
@click.option("--evidence", multiple=True, metavar="COLUMN", help="A sheet column to use as well.")
@prepared
@seeded
def fit(
    studies: tuple[Path, ...],
    output: Path,
    network: str | None,
    outcome: str,
    tolerant: str | None,
    evidence: tuple[str, ...],
    **settings: Any,
) -> None:
    """Fit and calibrate a model on one study folder, or on several joined."""
    from modeling.network.edges import edge_table
    from modeling.network.formats import read_network
    from modeling.study import join_studies

    if not output.parent.is_dir():
        raise InputError(
            f"There is no folder {output.parent} to write the model in. Make it first."
        )
    read = [_read(study, tolerant=tolerant, outcome=outcome) for study in studies]
    data = join_studies(read)
    say(
        *(
            note
            for note in data.notes
            if not any(note.endswith(n) for own in read for n in own.notes)
        )
    )
    if network:
        data = replace(data, network=edge_table() if network == "none" else read_network(network))
    model = modeling.fit(data, clinical=evidence, progress=lambda stage, _: say(stage), **settings)
    model.save(output)
    say(*model.notes, *([model.accuracy.sentence] if model.accuracy else []), f"Wrote {output}.")


@main.command()
@model_file
@click.argument("study", type=PATH)
@click.option("--align", is_flag=True, help="Scale this cohort on its own mean and spread.")
def predict(model: Path, study: Path, align: bool) -> None:
    """Each sample's probability of each outcome."""
    table = modeling.load_model(model).predict(_read(study), align=align)
    if warned := int((table["warning"] != "").sum()):
        say(f"Samples with a warning in the last column: {warned}.")
    print_table(table)


@main.command()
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
    fitted, given = modeling.load_model(model), _pairs(evidence)
    answer = fitted.query(given, _visits(earlier))
    result: dict[str, Any] = {"probabilities": answer.probabilities, "intervals": answer.intervals}
    if cut or clamp:
        knocked = fitted.experiment(given, _visits(earlier)).run(cut, _pairs(clamp))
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


@main.command()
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


@main.command()
@model_file
@evidence_pairs
@earlier_visits
def knockout(model: Path, evidence: tuple[str, ...], earlier: Earlier) -> None:
    """Cut each edge in turn, largest effect first. Positive is toward tolerant."""
    experiment = modeling.load_model(model).experiment(_pairs(evidence), _visits(earlier))
    say(*experiment.answer.warnings)
    print_table(experiment.screen)


@main.command()
@model_file
@evidence_pairs
@click.option("--to", required=True, metavar="HOST", help="The host whose profile is wanted.")
def translate(model: Path, evidence: tuple[str, ...], to: str) -> None:
    """The profile expected in another host. Give host=NAME with the evidence."""
    print_table(modeling.load_model(model).translate(_pairs(evidence), to))


@main.command()
@click.argument("study", type=PATH)
@module_count
@prepared
@seeded
def modules(study: Path, modules: int | None, **settings: Any) -> None:
    """Each molecule's module; blank is the background. Needs no outcomes."""
    found = modeling.discover_modules(_read(study), modules, **settings)
    print_table(found.table()[["molecule", "layer", "module"]])


main.add_command(read_command)


@main.command("learn-network")
@click.argument("study", type=PATH)
@click.option(
    "--bootstrap",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="Resamples; 0 is a single search.",
)
@click.option("--ignore-network", is_flag=True, help="Do not start from the study's network.")
@prepared
@seeded
def learn_network(study: Path, ignore_network: bool, **settings: Any) -> None:
    """The edges that the data supports, surest first. Needs no outcomes."""
    edges = modeling.learn_network(
        _read(study), prior=not ignore_network, progress=_each_stage_once(), **settings
    )
    print_table(edges[edges["status"] != "unsupported"])


def _each_stage_once() -> Callable[[str, float], None]:
    once = cache(say)
    return lambda stage, _: once(stage)


def _read(path: Path, **options: Any) -> "Study":
    study = modeling.read_study(path, **options)
    say(*study.notes)
    return study


def _pairs(arguments: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for argument in arguments:
        name, _, value = argument.rpartition("=")
        if not name:
            raise InputError(
                f"'{argument}' is not NAME=VALUE. Write it like RSAD2=11.2 or RSAD2=high."
            )
        if name in pairs:
            raise InputError(f"{name} is given twice. Keep one value.")
        pairs[name] = value
    return pairs


def _grouped(arguments: Words) -> dict[str, Words]:
    """COLUMN=VALUE, where a column may come more than once."""
    pairs = [pair for argument in arguments for pair in _pairs((argument,)).items()]
    return {name: tuple(value for own, value in pairs if own == name) for name, _ in pairs}


def _visits(earlier: Earlier) -> list[dict[str, str]]:
    times = dict.fromkeys(time for time, _ in earlier)
    return [_pairs((f"time={t}", *(pair for time, pair in earlier if time == t))) for t in times]
