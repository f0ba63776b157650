"""The pathways of a fitted model's top molecules and modules."""

from pathlib import Path

import click

import modeling
from dashboard.commands.options import PATH, model_file
from dashboard.commands.printing import print_table, say


@click.command()
@model_file
@click.option("--gene-sets", type=PATH, metavar="FILE", help="A GMT file, in place of Reactome.")
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help="How many of the key molecules to test; by default 200, or fewer in a small study.",
)
@click.option("--all", "every", is_flag=True, help="List near-duplicate pathways too.")
def pathways(model: Path, gene_sets: Path | None, top: int | None, every: bool) -> None:
    """The pathways of the key molecules and of each module, with the modules' names."""
    from modeling.analysis import pathways as analysis
    from modeling.analysis.module_titles import module_titles
    from modeling.knowledge.pathways import read_gene_sets

    sets = read_gene_sets(gene_sets) if gene_sets else None
    fitted = modeling.load_model(model)
    hosts = fitted.variables["host"]
    if problem := analysis.mismatch(fitted.molecules, hosts, sets):
        raise modeling.InputError(problem)
    say(analysis.coverage(fitted.molecules, hosts, sets))
    if fitted.accuracy and not fitted.accuracy.beats_chance:
        say(fitted.accuracy.sentence)
    table = analysis.together(
        analysis.top_pathways(fitted.rank(), hosts, sets, top),
        analysis.module_pathways(fitted.modules, hosts, sets),
        module_titles(fitted.modules, hosts, sets),
    )
    if table.empty:
        say("No pathway is significant.")
    print_table(table if every else analysis.distinct(table))
