"""Simulated studies, drawn from a known model."""
