"""Labeling and converting files of any size, in blocks."""
