"""The Model page: find modules, fit, and see whether to trust the result."""

from dashboard.pages.model.callbacks import register
from dashboard.pages.model.layout import layout
from dashboard.pages.page import Page

PAGE = Page("model", "Model", "model", layout, register)
