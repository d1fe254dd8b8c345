"""Comparing predictions with gold, as counts that add."""
