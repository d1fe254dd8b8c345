"""For plugin authors: a scaffold to start from, and the contracts as checks that they can run."""
