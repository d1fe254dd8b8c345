"""Comparative studies: study file → systems → tasks → scores → report.

A system is a recipe under comparison. A task trains one system with one seed, and scores it.
"""
