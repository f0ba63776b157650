"""The Network page: look at the network a readable part at a time, and edit it."""

from dashboard.pages.network.callbacks import register
from dashboard.pages.network.layout import layout
from dashboard.pages.page import Page, data_state

PAGE = Page("network", "Network", "network", layout, register, data_state)
