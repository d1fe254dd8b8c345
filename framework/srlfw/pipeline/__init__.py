"""Stages, the recipes that compose them, and the models that training them gives."""
