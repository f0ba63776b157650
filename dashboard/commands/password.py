"""The way back in for an administrator who is locked out."""

from pathlib import Path

import click

from dashboard.commands.options import PATH
from modeling import InputError


@click.command()
@click.option("--home", type=PATH, help="The folder that holds the projects.")
def password(home: Path | None) -> None:
    """Set the first administrator's name and password. The dashboard may be running."""
    from dashboard.workspace import OWNER
    from dashboard.workspace.accounts import Accounts
    from dashboard.workspace.store import DATABASE, Store, home_folder

    home = home_folder(home)
    if not (home / DATABASE).is_file():
        raise InputError(f"CROM3TOP keeps nothing in {home}. Give the --home that it runs with.")
    accounts = Accounts(Store(home))
    name = click.prompt("Name", default=accounts.user(OWNER).name)
    chosen = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    click.echo(f"Sign in as {accounts.set_password(OWNER, name, chosen).name}.")
