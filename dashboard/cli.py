"""The `crom3top` command. Tables go to standard output, notes to standard error."""

import os
from pathlib import Path
from typing import Any

import click

from dashboard.commands import ask, backup, discover, evaluate, fit, panel, pathways, read, report
from dashboard.commands.options import PATH
from dashboard.commands.password import password
from modeling import InputError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(package_name="crom3top")
@click.pass_context
def main(context: click.Context) -> None:
    """Ask why some infected hosts stay well. With no command, opens the dashboard."""
    # The matrices are small: threads inside each product only wait on each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True)
@click.option("--home", type=PATH, help="The folder that holds the projects.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--public-url", default="", metavar="URL", help="The address that a proxy serves.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="How many jobs run at once.")
@click.option(
    "--job-memory",
    type=click.FloatRange(0, min_open=True),
    metavar="GB",
    help="The most that one job may use; by default, half of the machine's.",
)
@click.option("--scheduler", metavar="ADDRESS", help="A Dask cluster to hand the heavy work to.")
def serve(
    host: str,
    port: int,
    home: Path | None,
    no_browser: bool,
    public_url: str,
    jobs: int | None,
    job_memory: float | None,
    scheduler: str | None,
) -> None:
    """Open the dashboard."""
    from dashboard import server
    from dashboard.workspace.job_limits import JobLimits

    limits = JobLimits(at_once=jobs, memory=job_memory, scheduler=scheduler)
    server.serve(host, port, home, not no_browser, public_url, limits)


for command in (
    *(ask.predict, ask.query, ask.rank, ask.knockout, ask.translate),
    *(backup.backup, backup.restore, password),
    *(discover.modules, discover.learn_network),
    *(fit.fit, evaluate.evaluate, panel.panel, pathways.pathways, read.read, report.report),
):
    main.add_command(command)
