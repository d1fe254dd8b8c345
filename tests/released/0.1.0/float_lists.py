"""A local plugin whose floats srlfw 0.1.0 took for categories. The model knows this file by its hash."""

import numpy as np

import srlfw


@srlfw.unit_template("predicate")
def in_a_list(unit):
    return [(unit.start - unit.predicate) / 2, len(unit.words[0]) + 0.25]


@srlfw.unit_template("predicate")
def in_an_array(unit):
    return np.array([unit.start < unit.predicate, unit.start == 0], float)


@srlfw.hookimpl
def srlfw_templates():
    return [in_a_list, in_an_array]
