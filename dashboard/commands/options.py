"""Arguments and options that commands share."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import modeling
from dashboard.commands.printing import say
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
        transforms = {layer: kind.replace("-", " ") for layer, kind in pairs(transform).items()}
        chosen = transforms, _grouped(subset), _grouped(controls), controls_as, adjust
        command(preparation=modeling.Preparation(*chosen), **rest)

    return with_preparation


def on_workers(processes: bool) -> Decorator:
    """`--scheduler`, passed on as an `executor`. Without it, whether to use `processes` here."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
        @wraps(command)
        def with_executor(scheduler: str | None, **rest: Any) -> None:
            from modeling.workers import executor_for

            with executor_for(scheduler, processes) as executor:
                command(executor=executor, **rest)

        return with_executor

    return decorate


def fit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Studies and how to fit them, passed on as one `study` and the keywords of `fit`."""

    @click.argument("studies", type=PATH, nargs=-1, required=True, metavar="STUDY...")
    @click.option("--structure", type=click.Choice(["b0", "b1", "b2", "b3"], False), default="b3")
    @module_count
    @click.option("--network", metavar="FILE|none", help="In place of the study's or the bundled.")
    @click.option("--target-host", metavar="NAME", help="The host to answer for, of several.")
    @click.option("--static", is_flag=True, help="Leave the sheet's times unused.")
    @click.option("--outcome", default="outcome", metavar="COLUMN", help="The column of outcomes.")
    @click.option("--tolerant", metavar="LABEL", help="The outcome that means tolerant.")
    @click.option("--evidence", multiple=True, metavar="COLUMN", help="A column to use as well.")
    @prepared
    @seeded
    @wraps(command)
    def with_study(
        studies: tuple[Path, ...],
        network: str | None,
        outcome: str,
        tolerant: str | None,
        evidence: Words,
        **rest: Any,
    ) -> None:
        from modeling.network.edges import edge_table
        from modeling.network.formats import read_network

        read = [read_aloud(study, tolerant=tolerant, outcome=outcome) for study in studies]
        study, said = modeling.join_studies(read), tuple(n for own in read for n in own.notes)
        say(*(note for note in study.notes if not note.endswith(said)))
        if network:
            edges = edge_table() if network == "none" else read_network(network)
            study = replace(study, network=edges)
        command(study=study, clinical=evidence, **rest)

    return with_study


def writable(_context: object, _option: object, path: Path | None) -> Path | None:
    """Checked before the work, not after it."""
    if path and not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write in. Make it first.")
    return path


def each_stage_once() -> Callable[[str, float], None]:
    once = cache(say)
    return lambda stage, _: once(stage)


def read_aloud(path: Path, **options: Any) -> "Study":
    study = modeling.read_study(path, **options)
    say(*study.notes)
    return study


def pairs(arguments: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for argument in arguments:
        name, _, value = argument.rpartition("=")
        if not name:
            raise InputError(
                f"'{argument}' is not NAME=VALUE. Write it like RSAD2=11.2 or RSAD2=high."
            )
        if name in found:
            raise InputError(f"{name} is given twice. Keep one value.")
        found[name] = value
    return found


def _grouped(arguments: Words) -> dict[str, Words]:
    """COLUMN=VALUE, where a column may come more than once."""
    given = [pair for argument in arguments for pair in pairs((argument,)).items()]
    return {name: tuple(value for own, value in given if own == name) for name, _ in given}


def visits(earlier: Earlier) -> list[dict[str, str]]:
    times = dict.fromkeys(time for time, _ in earlier)
    return [pairs((f"time={t}", *(pair for time, pair in earlier if time == t))) for t in times]
