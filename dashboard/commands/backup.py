"""Saving a whole home, and putting it back."""

from pathlib import Path

import click

from dashboard.commands.options import PATH
from dashboard.commands.printing import say
from modeling import InputError


@click.command()
@click.argument("file", type=PATH)
@click.option("--home", type=PATH, help="The folder that holds the projects.")
def backup(file: Path, home: Path | None) -> None:
    """Save all projects and accounts to FILE, a new zip. The server may keep running."""
    from dashboard.workspace.backups import back_up
    from modeling.wording import count, examples

    projects, lost = back_up(home, file)
    say(f"Saved {count(projects, 'project')} to {file}. Keep it private: it holds sign-in secrets.")
    if lost:
        raise InputError(
            f"The backup lacks files that the home has lost: {examples(map(str, lost))}."
        )


@click.command()
@click.argument("file", type=PATH)
@click.option("--home", type=PATH, help="A folder with no projects or accounts, or a new one.")
def restore(file: Path, home: Path | None) -> None:
    """Put the backup FILE into an empty home."""
    from dashboard.workspace import backups
    from dashboard.workspace.store import home_folder
    from modeling.wording import count

    projects = backups.restore(file, home)
    say(f"Restored {count(projects, 'project')} to {home_folder(home)}.")
