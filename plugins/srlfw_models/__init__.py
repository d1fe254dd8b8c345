"""The ready models, which load by name. `README.md` here gives their licenses and how each is rebuilt."""

from srlfw import hookimpl


@hookimpl
def srlfw_models() -> list[type]:
    return []
