"""Comparative studies: study file → systems → cells → results, from which `srlfw.studies.reports` draws.

A system is a recipe under comparison. A cell is one training of one, scored on one split.
"""
