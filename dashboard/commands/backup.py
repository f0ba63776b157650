import click


@click.command()
def backup() -> None:
    raise NotImplementedError


@click.command()
def restore() -> None:
    raise NotImplementedError
