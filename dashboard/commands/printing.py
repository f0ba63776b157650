"""What commands print: tables to standard output, notes to standard error."""

import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def say(*notes: str) -> None:
    for note in notes:
        click.echo(note, err=True)


def print_table(table: "pd.DataFrame") -> None:
    from modeling.spreadsheet import to_csv

    sys.stdout.buffer.write(to_csv(table).encode())
