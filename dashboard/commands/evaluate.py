import click


@click.command()
def evaluate() -> None:
    raise NotImplementedError
