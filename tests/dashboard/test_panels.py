import io

import pandas as pd
from click.testing import CliRunner

from dashboard.commands.panel import panel
from dashboard.figures.panel import accuracy_by_size
from dashboard.workspace import OWNER, panels


def test_a_project_shows_the_commands_panel_until_something_changes(
    workspace, project, study_folder
):
    assert panels.current(project) is None
    project.start("panel")
    workspace.jobs.wait()
    project = workspace.open(project.id, OWNER)
    design = panels.current(project)
    options = [str(study_folder), "--outcome", "fate", "--tolerant", "survived"]
    result = CliRunner().invoke(panel, options, catch_exceptions=False)
    printed = pd.read_csv(io.StringIO(result.stdout))
    chosen = printed["molecule"][printed["in_panel"].eq(True)].tolist()
    assert chosen == design.molecules["molecule"][: design.size].tolist()
    assert chosen[0] in {f"G{number}" for number in range(10)}
    assert design.sentence in result.stderr
    assert list(accuracy_by_size(design).data[1].y) == design.curve["auc"].tolist()
    project.update_settings(panel_layer="genes")
    assert panels.current(project) is None
    project.update_settings(panel_layer=None)
    assert panels.current(project) is design
    project.leave_out(["S0"])
    assert panels.current(project) is None
