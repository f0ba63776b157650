"""The Knockouts page: cut edges or hold molecules, and see what follows."""

from dashboard.pages.knockouts.callbacks import register
from dashboard.pages.knockouts.layout import layout
from dashboard.pages.page import Page

PAGE = Page("knockouts", "Knockouts", "scissors", layout, register)
