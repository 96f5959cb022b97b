"""Evidence that is a rule: a cap, a floor, a deadline, a ban or a demand."""

import re

from loomworks.inference.comparison.clauses import Clause, clause
from loomworks.inference.comparison.meaning import Questioner
from loomworks.inference.comparison.pairs import Pair
from loomworks.inference.comparison.particulars import Particular
from loomworks.inference.comparison.verdicts import NEITHER, Comparison, Difference, Verdict
from loomworks.language.dates import NamedDate
from loomworks.language.negation import is_denied
from loomworks.language.words import terms

BREACH = 0.6
DOUBTED, SURE = 0.1, 0.9
MOST_OF = 0.6

_DEADLINE = re.compile(r"\b(?:by|before|no later than|deadline(?: is|:)?) (?:the )?(?:end of )?\Z", re.I)
_ALTERNATIVE = re.compile(r",|\b(?:or|nor)\b")
# A cap on "the budget" is a cap on any of these.
_SPENDING = frozenset(terms("budget cost spend total price quote expense pay charge fee bill invoice estimate"))
# How a rule is put, and not what it is about.
_OF_RULES = frozenset(
    terms("""no always only shall need use allow permit forbidden prohibited banned avoid stay keep under below
    above over most least up within max maximum min minimum cap limit less fewer more exceed later deadline
    project""")
)


def by_bounds(pair: Pair) -> Comparison | None:
    """None unless the rule sets a bound or a deadline."""
    rule, said = pair.theirs, pair.ours
    bounds = [each for each in rule.figures if _is_bound(each, rule)]
    if not bounds:
        return None
    for bound in bounds:
        for figure in said.figures:
            reason = figure.rivals(bound) and not is_denied(said.text, figure.start) and _beyond(figure, bound)
            if reason and _is_limited(pair, bound):
                return _breach(pair, "date" if bound.kind == "date" else "number", reason, 1)
    return NEITHER


def touches(pair: Pair) -> bool:
    """Whether the sentence has most of the rule's words, or of those of one thing that the rule lists."""
    parts = [_subject(clause(part)) for part in [pair.theirs.text, *_ALTERNATIVE.split(pair.theirs.text)]]
    return any(part and len(pair.ours.terms.intersection(part)) >= MOST_OF * len(part) for part in parts)


def by_meaning(pair: Pair, model: Questioner) -> Comparison:
    strength = model.ask(pair.theirs.text, pair.ours.text).contradiction
    if strength < DOUBTED or (pair.theirs.denial is not None and pair.ours.denial is not None):
        return NEITHER
    # The model reads a rule better as the claim than as the given, so a doubtful answer is asked the other way round.
    if strength < BREACH and model.ask(pair.ours.text, pair.theirs.text).contradiction < SURE:
        return NEITHER
    return _breach(pair, "detail", f"“{pair.ours.text[:300]}” seems to go against it.", strength)


def _is_bound(figure: Particular, rule: Clause) -> bool:
    if figure.kind == "date":
        return bool(_DEADLINE.search(rule.text[: figure.start])) and rule.denial is None
    return figure.kind == "amount" and figure.value.bound not in ("exactly", "about")


def _beyond(figure: Particular, bound: Particular) -> str:
    if bound.kind == "date":
        late = all(_is_after(said, due) for said in figure.value.readings for due in bound.value.readings)
        return f"{figure.written} is later than {bound.written}." if late else ""
    order, is_cap = figure.value.compare(bound.value), bound.value.bound in ("at most", "under")
    uncounted = bound.value.dimension == "count" and figure.value.unit.name != bound.value.unit.name
    if uncounted or order != (1 if is_cap else -1):
        return ""
    return f"{figure.written} is {'more' if is_cap else 'less'} than {bound.written}."


def _is_limited(pair: Pair, bound: Particular) -> bool:
    subject = _subject(pair.theirs)
    if bound.kind == "amount" and bound.value.dimension == "money" and _SPENDING.issuperset(subject):
        return not subject or not _SPENDING.isdisjoint(pair.ours.terms) or pair.ours.frame[0] == "<amount>"
    return not subject or subject[0] in pair.ours.terms or touches(pair)


def _subject(rule: Clause) -> list[str]:
    return [term for term in rule.topic if term not in _OF_RULES]


def _is_after(said: NamedDate, due: NamedDate) -> bool:
    parts = zip((said.year, said.month, said.day), (due.year, due.month, due.day), strict=True)
    return next((ours > theirs for ours, theirs in parts if ours and theirs and ours != theirs), False)


def _breach(pair: Pair, difference: Difference, reason: str, strength: float) -> Comparison:
    return Comparison(Verdict.CONTRADICTED, pair.theirs.span, difference, strength, reason)
