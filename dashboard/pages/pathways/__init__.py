"""The Pathways page: what the key molecules and the modules are known to do."""

from dashboard.pages.page import Page
from dashboard.pages.pathways.callbacks import register
from dashboard.pages.pathways.layout import layout

PAGE = Page("pathways", "Pathways", "pathways", layout, register)
