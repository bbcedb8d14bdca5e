"""Comparisons of methods on the catalogue at hand."""
