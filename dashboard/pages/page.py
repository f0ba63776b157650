"""What the shell needs to know about a page."""

from collections.abc import Callable
from dataclasses import dataclass

from dash import Dash
from dash.development.base_component import Component

from dashboard.workspace import Project, StepState

Query = dict[str, str]


def data_state(project: Project) -> StepState:
    return "todo" if project.data_problem() else "done"


def fit_state(project: Project) -> StepState:
    return project.state("fit")


@dataclass(frozen=True)
class Page:
    slug: str  # the page is at /p/PROJECT/SLUG
    title: str
    icon: str  # a file in assets/icons
    layout: Callable[[Project, Query], Component]
    register: Callable[[Dash], None]  # adds the page's callbacks
    state: Callable[[Project], StepState] = fit_state  # its mark in the side bar
    shown: Callable[[Project], bool] = lambda project: True  # whether the side bar lists it
