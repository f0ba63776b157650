"""One HTML page about a model, which needs nothing else to open."""

from dashboard.report.page import render
from dashboard.report.sections import Findings

__all__ = ["Findings", "render"]
