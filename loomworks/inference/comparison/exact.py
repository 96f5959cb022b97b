"""What words and figures settle with no model, in any language."""

from loomworks.inference.comparison.clauses import clause
from loomworks.inference.comparison.pairs import Pair
from loomworks.inference.comparison.particulars import DIFFERENCES
from loomworks.inference.comparison.subjects import identifies
from loomworks.inference.comparison.verdicts import NEITHER, Comparison, Difference, Excerpt, Verdict
from loomworks.language.words import fold, terms

_DENIAL_AND_ITS_HELP = frozenset(terms("not never do does did"))


def by_words(pair: Pair) -> Comparison | None:
    """None unless the two have the same words, apart from their figures or a "not"."""
    ours, theirs = pair.ours, pair.theirs
    if ours.frame != theirs.frame:
        return _contradiction(pair, "polarity") if _only_denies(pair) else None
    differing = [(a, b) for a, b in zip(ours.figures, theirs.figures, strict=True) if not a.reads_as(b)]
    if not differing:
        return Comparison(Verdict.SUPPORTED, theirs.span, strength=1)
    clashing = [(a, b) for a, b in differing if a.rivals(b) and not a.agrees_with(b)]
    if not clashing:
        return None
    if ours.denial is not None:  # "Not in March" and "not in June" can both hold.
        return NEITHER
    if any(identifies(a, ours) for a, _ in clashing) or len({DIFFERENCES[a.kind] for a, _ in clashing}) > 1:
        return NEITHER
    difference = DIFFERENCES[clashing[0][0].kind]
    # Two amounts that differ are more often two things: "2 nights cost £90" and "3 nights cost £120".
    is_one_change = len(clashing) == 1 or difference == "date" or pair.unswapped
    return _contradiction(pair, difference) if is_one_change else NEITHER


def by_cells(statement: Excerpt, evidence: Excerpt) -> Comparison:
    """Rows of two tables are about one thing when all but one figure is the same. One table lists different things."""
    whole = (0, len(evidence.text))
    ours, theirs = (fold(each.text).split("; ") for each in (statement, evidence))
    if ours == theirs:
        return Comparison(Verdict.SUPPORTED, whole, strength=1)
    if len(ours) != len(theirs) or ours[0] != theirs[0] or statement.source == evidence.source != "":
        return NEITHER
    cells = zip(statement.text.split("; "), evidence.text.split("; "), strict=False)
    changed = [(clause(a), clause(b)) for a, b in cells if a != b]
    if len(changed) != 1 or statement.said_on != evidence.said_on:
        return NEITHER
    ((new, old),) = changed
    if new.frame == old.frame:
        for a, b in zip(new.figures, old.figures, strict=True):
            if a.kind != "identifier" and a.rivals(b) and not a.agrees_with(b):
                return Comparison(Verdict.CONTRADICTED, whole, DIFFERENCES[a.kind], strength=1)
    return NEITHER


def _only_denies(pair: Pair) -> bool:
    plain = [[term for term in each.frame if term not in _DENIAL_AND_ITS_HELP] for each in (pair.ours, pair.theirs)]
    figures = zip(pair.ours.figures, pair.theirs.figures, strict=False)
    return pair.denies and plain[0] == plain[1] and all(a.equals(b) for a, b in figures)


def _contradiction(pair: Pair, difference: Difference) -> Comparison:
    return Comparison(Verdict.CONTRADICTED, pair.theirs.span, difference, strength=1)
