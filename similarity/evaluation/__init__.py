"""Comparing methods on listeners that they have not seen, and drawing the paper's figures."""
