"""Recipes, training them, and the models that they give."""
