"""Sentences, and where they come from: formats, corpora and languages."""
