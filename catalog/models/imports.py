"""Imports and what they remember."""
