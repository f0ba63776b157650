"""Widgets that several pages share."""

from dashboard.components.feedback import empty_state, error_message, note, notify
from dashboard.components.frame import card, hint, icon, link_button, page_frame, stat
from dashboard.components.graph import graph
from dashboard.components.jobs import fit_guard, job_button, job_progress
from dashboard.components.table import column, records, table

__all__ = [
    "card",
    "column",
    "empty_state",
    "error_message",
    "fit_guard",
    "graph",
    "hint",
    "icon",
    "job_button",
    "job_progress",
    "link_button",
    "note",
    "notify",
    "page_frame",
    "records",
    "stat",
    "table",
]
