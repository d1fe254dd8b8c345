"""Building the graphs of a model that does not hold its encoder, once, and keeping them in the cache."""

from contextlib import suppress

from filelock import FileLock

from srlfw import Reporter, SrlfwError, State
from srlfw.reading import cache_folder
from srlfw.storage import content_key, load, save
from srlfw_neural.joint.stage import Joint

BUILD_VERSION = 2  # raised when `exported` gives other graphs for the same weights


def built_once(options: Joint, state: State, reporter: Reporter) -> State:
    """A second process waits for the first. The file appears whole or not at all, so a kill is harmless."""
    path = cache_folder() / "encoders" / f"{content_key(BUILD_VERSION, options.depth, state).hex()}.zip"
    with suppress(FileNotFoundError, SrlfwError):  # a damaged one is built again
        return load(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError, SrlfwError):
            return load(path)
        from srlfw_neural.joint.export import exported

        reporter.note(f"Preparing {options.pretrained} for this model. Later runs skip this.")
        save(graphs := exported(options, state, reporter), path)
    return graphs
