import click


@click.command()
def pathways() -> None:
    raise NotImplementedError
