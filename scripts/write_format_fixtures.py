"""Write a small file of each stored format, from simulated data, with the answers that it gives.

    python scripts/write_format_fixtures.py

Run it after raising a format's version. Tests open every fixture and compare its answers, so the
fixtures of a released version must never be replaced; before a release, `--force` does that.
"""

import json
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click
import numpy as np
import pandas as pd

from dashboard.pages.knockouts.plan import Plan
from dashboard.workspace import (
    OWNER,
    Edit,
    Project,
    Workspace,
    backups,
    contents,
    panels,
    schema,
    sources,
    suggestions,
)
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.store import Store
from dashboard.workspace.worker import WORK
from modeling import Model, Study, archive, fit, load_model, load_modules, simulate
from modeling.analysis.tolerance import Rule
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.demo import in_real_units
from modeling.simulation.planted import plant
from modeling.study import write_study
from modeling.study.preparation import Preparation

TESTS = Path(__file__).parents[1] / "tests"
MODELS, HOMES = TESTS / "modeling" / "model_files", TESTS / "dashboard" / "format_files"
PASSWORD = "only for this fixture"
GENES = "transcriptome"
TRUTH = plant(24, modules=3, edges=8, load_effect=1)
JOBS = get_args(contents.JobKind)


# What a file answers. Later releases may add to these, but not change them.


def model_answers(model: Model) -> dict[str, Any]:
    ranking, first = model.rank(), model.molecules.ids[0]
    answers = {
        "variables": model.variables,
        "divergences": ranking.set_index("id")["kl_expression"].to_dict(),
        "one molecule": model.query({first: 9.0}).probabilities,
        "cuts": sorted(model.screen({first: "high"})["delta_log_odds"]),
        "auc": model.accuracy.auc,
    }
    if model.has_time:
        later = model.query({first: 9.0, "time": 2}, [{first: 8.0, "time": 1}])
        answers["two visits"] = later.probabilities
    return answers


def project_answers(project: Project) -> dict[str, Any]:
    held, folder = project.contents, project.folder
    return {
        "name": project.name,
        "states": {kind: project.state(kind) for kind in JOBS},
        "files": [[file.study, file.name, file.kind] for file in held.files],
        "outcomes": project.study().column("outcome").fillna("").to_dict(),
        "edges": sorted(project.network().edges[["source", "target"]].to_numpy().tolist()),
        "edits": [[edit.action for edit in edits] for edits in (held.edits, held.undone)],
        "scenarios": held.scenarios,
        "positions": held.positions,
        "gene sets": sources.gene_sets_of(folder, held) is not None,
        "model": model_answers(project.model()),
        "modules": load_modules(held.results["modules"].within(folder)).table()["module"].tolist(),
        "evaluation": project.evaluation().calls["p_tolerant"].mean(),
        "panel": panels.current(project).curve["auc"].tolist(),
        "suggestions": len(suggestions.open_suggestions(folder, held)),
    }


def export_answers(path: Path, scratch: Path) -> dict[str, Any]:
    with closing(Workspace(scratch / "imported")) as workspace:
        return project_answers(workspace.import_project(path, OWNER))


def backup_answers(path: Path, scratch: Path) -> dict[str, Any]:
    backups.restore(path, scratch / "restored")
    with closing(Workspace(scratch / "restored")) as workspace:
        accounts, [project] = Accounts(workspace.store), workspace.projects(OWNER)
        users = [accounts.verify(name, PASSWORD) for name in ("Owner", "Viewer")]
        return {
            "roles": {user.name: workspace.open(project.id, user.id).role for user in users},
            "links": [workspace.linked(link.token) for link in project.sharing().links()],
            "bin": [row["name"] for row in workspace.bin(OWNER)],
            "project": project_answers(project),
        }


def differences(recorded: Any, found: Any, where: str = "") -> list[str]:
    """Where `found` departs from what was recorded."""
    if isinstance(recorded, dict):
        pairs = [(key, own, dict(found or {}).get(key)) for key, own in recorded.items()]
    elif isinstance(recorded, list) and len(recorded) == len(found):
        pairs = list(zip(range(len(found)), recorded, found, strict=True))
    else:
        close = isinstance(recorded, float) and np.isclose(recorded, found, 1e-6, 1e-9)
        return [] if close or recorded == found else [f"{where}: {found}, was {recorded}"]
    return [line for key, old, new in pairs for line in differences(old, new, f"{where}/{key}")]


# Making the files


def _static(host: str, seed: int) -> Study:
    return _of_host(simulate(TRUTH, 24, seed).study, host, seed)


def _timed(host: str, seed: int) -> Study:
    states = onset_states(np.arange(12) % 2, 4, 1, 2, seed)
    return _of_host(follow(TRUTH, states, (0, 1, 2, 4), seed=seed).study, host, seed)


def _of_host(study: Study, host: str, seed: int) -> Study:
    study = in_real_units(study, seed)
    samples = study.samples.assign(host=host)
    return replace(study, name=f"Simulated {host}", samples=samples, network=TRUTH.network())


def _project(workspace: Workspace, scratch: Path) -> Project:
    """Two studies, with every kind of file, edit and result."""
    project, names = workspace.create("Simulated project", OWNER), TRUTH.molecules.names

    def written(name: str, text: str) -> Path:
        (scratch / name).write_text(text)
        return scratch / name

    write_study(_static("human", 0), scratch / "people")
    project.add_file(scratch / "people")
    project.add_file(written("annotation.csv", f"probe,symbol\n{names[-1]},RENAMED\n"))
    project.add_file(written("sets.gmt", "\t".join(["Simulated set", "", *names[:12]]) + "\n"))
    project.add_file(written("spare.csv", "source,target\nG1,G2\n"))
    project.edit_sheet(("2", "load", "1000"))
    project.add_column("remark")
    project.leave_out(["S3"])

    mice = _static("mouse", 1)
    health = 100 - 10 * (mice.samples["outcome"] == "sensitive") - np.arange(24) / 10
    layers = {GENES: mice.layers[GENES].rename(columns=lambda name: f"m{name}")}
    orthologs = pd.DataFrame({"mouse": [f"m{name}" for name in names], "human": names})
    samples = mice.samples.assign(health=health)
    write_study(Study("mice", samples, layers, None, orthologs=orthologs), scratch / "mice")
    project.add_study("Mice")
    project.add_file(scratch / "mice", "Mice")
    project.part("Mice").derive_outcomes(Rule(higher_is_better=True, resistant_up_to=0))

    project = workspace.open(project.id, OWNER)
    project.prepare(Preparation(transforms={GENES: "as given"}))
    project.update_settings(modules=3)
    _edit(project, written)
    for kind in JOBS:
        _run(workspace.store, project, kind, scratch)
    return workspace.open(project.id, OWNER)


def _run(store: Store, project: Project, kind: contents.JobKind, scratch: Path) -> None:
    """A job's work, done here: on so little data, starting its processes would take longer."""
    path = WORK[kind](project.folder, project.contents, scratch, lambda *_: None, None)
    stored = store.keep(project.id, path)
    result = contents.Result(**dict(stored), made_from=project.contents.inputs(kind))
    store.update(project.id, lambda now: now.but(results=now.results | {kind: result}))


def _edit(project: Project, written: Callable[[str, str], Path]) -> None:
    edges = "source,target\nG1,G2\nG2,G3\nG3,G4\nG4,G5\n"
    project.import_network(written("replacing.csv", edges), "replace")
    project.import_network(written("merged.csv", "source,target\nG6,G7\n"), "merge")
    for action, source, target in [
        ("add", 8, 9),
        ("remove", 1, 2),
        ("reverse", 3, 2),
        ("reject", 10, 11),
        ("move", 12, 1),
        ("name", 1, 1),
        ("add", 13, 14),
    ]:
        ends = {"source": f"{GENES}:G{source}", "target": f"{GENES}:G{target}"}
        project.edit_network(Edit(action=action, text="Named" * (action == "name"), **ends))
    project.undo_edit()
    plan = Plan.of({"cut": json.dumps([[f"{GENES}:G3", f"{GENES}:G4"]])})
    project.keep_scenario("One cut", plan.query())
    project.place_nodes("molecule:", {f"{GENES}:G1": (10.0, 20.0)})


def _write_home(scratch: Path) -> None:
    """`project.zip` and `backup.zip`, in `scratch`."""
    with closing(Workspace(scratch / "home")) as workspace:
        project, accounts = _project(workspace, scratch), Accounts(workspace.store)
        accounts.set_password(OWNER, "Owner", PASSWORD)
        viewer = accounts.accept(accounts.invite(), "Viewer", PASSWORD)
        project.sharing().share(viewer.id, "viewer")
        project.sharing().make_link()
        workspace.create("Deleted", OWNER).move_to_bin()
        with (scratch / "project.zip").open("wb") as file:
            project.export(file)
        backups.back_up(workspace.store.home, scratch / "backup.zip")


def current_fixtures() -> dict[str, Path]:
    """Where today's formats belong. A name holds every version that its file depends on."""
    project = f"project{contents.FORMAT}_results{archive.VERSION}"
    return {
        "static": MODELS / f"version{archive.VERSION}_static.crom3top",
        "timed": MODELS / f"version{archive.VERSION}_time_and_hosts.crom3top",
        "project": HOMES / f"{project}.zip",
        "backup": HOMES / f"backup{backups.FORMAT}_database{schema.FORMAT}_{project}.zip",
    }


def _made(kind: str, scratch: Path) -> tuple[Path, dict[str, Any]]:
    if kind in ("static", "timed"):
        hosts = [_timed("human", 0), _timed("mouse", 1)]
        fit(hosts if kind == "timed" else _static("human", 0)).save(path := scratch / kind)
        return path, model_answers(load_model(path))
    if not (path := scratch / f"{kind}.zip").exists():
        _write_home(scratch)
    return path, (export_answers if kind == "project" else backup_answers)(path, scratch)


@click.command(help=__doc__)
@click.option("--force", is_flag=True, help="Replace the fixtures of the current versions.")
def main(force: bool) -> None:
    wanted = {kind: path for kind, path in current_fixtures().items() if force or not path.exists()}
    if not wanted:
        raise click.ClickException("Every current version has its fixture; --force replaces them.")
    with tempfile.TemporaryDirectory() as scratch:
        made = {path: _made(kind, Path(scratch)) for kind, path in wanted.items()}
        for path, (file, answers) in made.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(file.read_bytes())
            path.with_suffix(".json").write_text(json.dumps(answers, indent=1) + "\n")
            click.echo(f"Wrote {path}")


if __name__ == "__main__":
    main()
