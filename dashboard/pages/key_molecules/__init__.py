"""The Key molecules page: what best tells the outcomes apart."""

from dashboard.pages.key_molecules.callbacks import register
from dashboard.pages.key_molecules.layout import layout
from dashboard.pages.page import Page

PAGE = Page("key-molecules", "Key molecules", "ranking", layout, register)
