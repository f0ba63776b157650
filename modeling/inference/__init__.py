"""Parameters and exact answers, in standardised units."""
