"""The Ask page: how likely each outcome is, given what is known about a host."""

from dashboard.pages.ask.callbacks import register
from dashboard.pages.ask.layout import layout
from dashboard.pages.page import Page

PAGE = Page("ask", "Ask", "ask", layout, register)
