"""The plugin system: hooks, the components that they register, and finding those by name."""
