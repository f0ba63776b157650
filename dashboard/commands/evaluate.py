"""`crom3top evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import modeling
from dashboard.commands.options import PATH, each_stage_once, fit_options, on_workers, writable
from dashboard.commands.printing import print_table, say
from modeling import InputError
from modeling.evaluation import PERMUTATIONS, REPEATS

if TYPE_CHECKING:
    from modeling import Study


@click.command()
@click.option("--group", metavar="COLUMN", help="Hold out each of its values whole.")
@click.option("--repeats", type=click.IntRange(1), default=REPEATS, show_default=True)
@click.option("--permutations", type=click.IntRange(0), default=PERMUTATIONS, show_default=True)
@click.option("--method", multiple=True, metavar="NAME", help="Only these rows beside crom3top.")
@click.option("--calls", type=PATH, callback=writable, help="Write each sample's call to this CSV.")
@fit_options
@on_workers(processes=True)
def evaluate(study: "Study", method: tuple[str, ...], calls: Path | None, **settings: Any) -> None:
    """Score the model on held-out subjects, beside other methods."""
    from modeling.analysis.cautions import cautions
    from modeling.spreadsheet import to_csv

    say(*(f"Caution: {found.text}" for found in cautions(study, settings["preparation"])))
    found = modeling.evaluate(study, methods=method or None, progress=each_stage_once(), **settings)
    print_table(found.table.drop(columns="kind"))
    shuffled = found.permutations.sentence if found.permutations else ""
    say(*found.notes, *filter(None, [found.comparison, shuffled]), found.sentence)
    if calls:
        try:
            calls.write_bytes(to_csv(found.samples).encode())
        except OSError as error:
            raise InputError(f"{calls} could not be written: {error.strerror}.") from error
