"""Fitting the dynamic model."""
