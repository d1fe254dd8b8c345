"""Sentences and reports, drawn for people. Nothing below this folder imports it."""
