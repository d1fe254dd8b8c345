"""Propositions as the rows of a table."""
