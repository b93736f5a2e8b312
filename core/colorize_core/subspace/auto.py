"""Choosing a method from the given labels alone."""

from dataclasses import replace

from colorize_core.subspace.hybrid import hybrid
from colorize_core.subspace.neighbours import poisson
from colorize_core.subspace.task import Outcome, Task


def auto(task: Task) -> Outcome:
    if task.samples.is_table:
        return replace(poisson(task), chosen="poisson", notes=("Chose poisson: few features.",))
    return replace(hybrid(task), chosen="hybrid", notes=("Chose hybrid: many features.",))
