"""Mantine's theme. The rest of the look is in assets/style.css."""

from dashboard.figures.style import ACCENT, FONT, INK

SHADES = ["#e9f6f8", "#d3ecf0", "#a8d8e0", "#79c2cf", "#4fabbc", "#2b92a6"]

THEME = {
    "fontFamily": FONT,
    "black": INK,
    "colors": {"brand": [*SHADES, ACCENT, "#096272", "#08515f", "#06414c"]},
    "primaryColor": "brand",
    "defaultRadius": "md",
    "cursorType": "pointer",
    "respectReducedMotion": True,
    "components": {"Menu": {"defaultProps": {"withInitialFocusPlaceholder": False}}},
    "headings": {"fontFamily": FONT, "fontWeight": "650"},
}
