import click


@click.command()
def panel() -> None:
    raise NotImplementedError
