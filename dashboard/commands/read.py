"""`crom3top read`: one file as it is understood."""

from pathlib import Path

import click

from dashboard.commands.printing import print_table, say


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option(
    "--samples",
    type=click.Path(path_type=Path),
    metavar="SHEET",
    help="A sample sheet, whose ids say which way round a table is.",
)
@click.option("--sheet", metavar="NAME", help="The sheet to read, of a workbook with several.")
def read(path: Path, samples: Path | None, sheet: str | None) -> None:
    """A table, sample sheet or network as it is understood, untransformed."""
    from modeling.delimited import as_file, read_cells
    from modeling.network.formats import read_network
    from modeling.study import file_kind, read_sheet, read_table
    from modeling.study.table import NoMeasurementsError
    from modeling.wording import count, examples

    file = as_file(path, sheet)
    kind = file_kind(file)
    if kind == "network":
        table = read_network(file)
        found = f"a network of {count(len(table), 'edge')}"
    elif kind == "samples":
        table = read_sheet(file).reset_index()
        found = f"a sample sheet of {count(len(table), 'sample')}"
    else:
        try:
            values = read_table(file, read_sheet(samples).index if samples else None)
        except NoMeasurementsError:
            say(f"{file.name} is a table of text. It has no measurements, so it is not a layer.")
            print_table(read_cells(file).frame())
            return
        table = values.T.reset_index(names="molecule", allow_duplicates=True)
        table.attrs = values.attrs
        found = (
            f"a table of {count(len(table), 'molecule')} ({examples(values.columns)}) "
            f"and {count(len(values), 'sample')} ({examples(values.index)})"
        )
        if described := values.attrs.get("described"):
            found += f", which it describes by {examples(described[0][1:], 8)}"
    say(f"{file.name} is {found}.", *table.attrs.get("notes", []))
    print_table(table)
