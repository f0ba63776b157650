"""Commands that find structure, and need no outcomes."""

from pathlib import Path
from typing import Any

import click

import modeling
from dashboard.commands.options import (
    PATH,
    each_stage_once,
    module_count,
    on_workers,
    prepared,
    read_aloud,
    seeded,
)
from dashboard.commands.printing import print_table


@click.command()
@click.argument("study", type=PATH)
@module_count
@prepared
@seeded
def modules(study: Path, modules: int | None, **settings: Any) -> None:
    """Each molecule's module; blank is the background. Needs no outcomes."""
    found = modeling.discover_modules(read_aloud(study), modules, **settings)
    print_table(found.table()[["molecule", "layer", "module"]])


@click.command("learn-network")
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
@on_workers(processes=True)
def learn_network(study: Path, ignore_network: bool, **settings: Any) -> None:
    """The edges that the data supports, surest first. Needs no outcomes."""
    edges = modeling.learn_network(
        read_aloud(study), prior=not ignore_network, progress=each_stage_once(), **settings
    )
    print_table(edges[edges["status"] != "unsupported"])
