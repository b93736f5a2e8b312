"""The response objectives, by name."""

from colorize_core.graph.objectives.l1 import l1
from colorize_core.graph.objectives.lp import lp
from colorize_core.graph.objectives.quadratic import quadratic
from colorize_core.graph.objectives.smooth import smooth
from colorize_core.graph.problem import Problem, Solution
from colorize_core.progress import Monitor


def minimise(problem: Problem, method: str, p: float, monitor: Monitor) -> Solution:
    if method == "lp":
        return lp(problem, p, monitor)
    return {"smooth": smooth, "quadratic": quadratic, "l1": l1}[method](problem, monitor)
