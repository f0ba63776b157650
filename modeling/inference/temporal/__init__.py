"""Subjects followed through time: a switching linear dynamical system."""
