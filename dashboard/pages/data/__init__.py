"""The Data page: drop files, see how they were understood, and say what the outcome is."""

from dashboard.pages.data.callbacks import register
from dashboard.pages.data.layout import layout
from dashboard.pages.page import Page, data_state

PAGE = Page("data", "Data", "table", layout, register, data_state)
