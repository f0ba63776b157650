"""`crom3top report`."""

from pathlib import Path

import click

import modeling
from dashboard.commands.options import PATH, model_file, writable
from dashboard.commands.printing import say


@click.command()
@model_file
@click.option("-o", "--output", type=PATH, required=True, callback=writable, help="The HTML file.")
@click.option("--gene-sets", type=PATH, metavar="FILE", help="A GMT file, in place of Reactome.")
def report(model: Path, output: Path, gene_sets: Path | None) -> None:
    """One self-contained page: data, accuracy, key molecules, modules and methods."""
    from dashboard.report import Findings, render
    from modeling.knowledge.pathways import read_gene_sets

    if output.exists() and output.samefile(model):
        raise modeling.InputError(f"{output} is the model itself. Name a file that ends in .html.")
    fitted, sets = modeling.load_model(model), read_gene_sets(gene_sets) if gene_sets else None
    page = render(Findings(fitted.name, fitted, gene_sets=sets))
    try:
        output.write_text(page, "utf-8", newline="\n")
    except OSError as error:
        raise modeling.InputError(f"{output} could not be written: {error.strerror}.") from error
    say(f"Wrote {output}.")
