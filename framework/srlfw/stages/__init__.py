"""The contracts of a stage and of a strategy, and what their authors build on."""
