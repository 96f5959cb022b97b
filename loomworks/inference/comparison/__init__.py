"""The one comparison: whether evidence supports a statement, contradicts it, or does neither.

It asks whether the two are about one thing, then compares amounts, dates and identifiers exactly, then asks an
entailment model. In doubt it says neither. `claude` and `statements` need Django, and are imported by name.
"""

from loomworks.inference.comparison.judge import compare, model_is_coming, model_is_here
from loomworks.inference.comparison.quotations import find_quotation
from loomworks.inference.comparison.verdicts import Comparison, Excerpt, Obstacle, Standard, Verdict

__all__ = [
    "Comparison",
    "Excerpt",
    "Obstacle",
    "Standard",
    "Verdict",
    "compare",
    "find_quotation",
    "model_is_coming",
    "model_is_here",
]
