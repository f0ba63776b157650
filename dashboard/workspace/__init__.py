"""Projects, their files and their jobs, kept under one home folder. Nothing here knows Dash."""

from dashboard.workspace.contents import Contents, DataFile, Edit, Settings
from dashboard.workspace.jobs import Job
from dashboard.workspace.project import Project
from dashboard.workspace.snapshot import StepState
from dashboard.workspace.workspace import OWNER, Workspace

__all__ = [
    "OWNER",
    "Contents",
    "DataFile",
    "Edit",
    "Job",
    "Project",
    "Settings",
    "StepState",
    "Workspace",
]
