"""What is asked of the entailment model, once the subject and the figures are settled.

Its "contradiction" is cheap and its "entailment" is not. So a different figure or name counts only if the statement
is entailed once that one thing is put right.
"""

from loomworks.inference.comparison import subjects
from loomworks.inference.comparison.pairs import Pair, knows_figure
from loomworks.inference.comparison.particulars import DIFFERENCES, Particular
from loomworks.inference.comparison.verdicts import NEITHER, Comparison, Difference, Standard, Verdict
from loomworks.inference.local import Entailer, Entailment

SUPPORT = {Standard.CITED: 0.6, Standard.CHOSEN: 0.8, Standard.FOUND: 0.8}
REPAIRED = 0.5
HALF_REPAIRED = 0.3  # Enough, if the statement as it stood was surely contradicted.
CONTRADICTION = 0.8
BOTH_WAYS = 0.9
RIVALS_TRIED = 3


class Questioner:
    """The model, for one statement. It is asked nothing twice."""

    def __init__(self, entailer: Entailer) -> None:
        self._entailer = entailer
        self._answers: dict[tuple[str, str], Entailment] = {}

    def ask(self, premise: str, hypothesis: str) -> Entailment:
        if (premise, hypothesis) not in self._answers:
            (self._answers[premise, hypothesis],) = self._entailer.probabilities([(premise, hypothesis)])
        return self._answers[premise, hypothesis]


def support(pair: Pair, model: Questioner, standard: Standard) -> Comparison:
    if not pair.is_vouched_for or pair.unswapped or pair.misplaced or pair.points_elsewhere:
        return NEITHER
    for premise, span in pair.premises():
        answer = model.ask(premise, pair.hypothesis)
        if answer.entailment >= SUPPORT[standard]:
            return Comparison(Verdict.SUPPORTED, span, strength=answer.entailment)
        if answer.contradiction >= BOTH_WAYS and not pair.only_ours:
            break  # The sentence on this very thing says otherwise, and its neighbours cannot overrule it.
    return NEITHER


def contradiction(pair: Pair, model: Questioner, standard: Standard) -> Comparison:
    parallel = subjects.are_parallel(pair)
    if pair.unswapped and _is_entailed(pair, model, pair.unswapped):
        return _found(pair, "detail", REPAIRED)
    if pair.points_elsewhere:
        return NEITHER
    if pair.misplaced and pair.misplaced[0].kind not in ("name", "identifier") and not pair.denies:
        figure, rival = pair.misplaced
        if _is_entailed(pair, model, pair.in_their_figures((figure, rival.written)), least=SUPPORT[Standard.FOUND]):
            return _found(pair, DIFFERENCES[figure.kind], REPAIRED)
    if (found := _another_holder(pair, model)).contradicts:
        return found
    if standard == Standard.CHOSEN:
        if pair.clashes and parallel and subjects.differ_in_subject(pair):
            return NEITHER
        found = _denial(pair, model)
        return found if found.contradicts or not pair.clashes else _another_figure(pair, model)
    if (parallel or len(pair.ours.topic) <= subjects.FEW_WORDS) and subjects.differ_in_subject(pair):
        return NEITHER
    if pair.clashes:
        return _another_figure(pair, model)
    if parallel:
        return _another_word(pair, model)
    return _denial(pair, model) if standard == Standard.FOUND else NEITHER


def _another_figure(pair: Pair, model: Questioner) -> Comparison:
    figure, rivals = pair.clashes[0]
    differences = {DIFFERENCES[each.kind] for each, _ in pair.clashes}
    if pair.denies or len(differences) > 1 or (len(pair.clashes) > 1 and differences != {"date"}):
        return NEITHER
    if pair.ours.denial is not None or subjects.identifies(figure, pair.ours):
        return NEITHER
    if subjects.are_parallel(pair) and subjects.narrows_the_day(pair):
        return NEITHER
    others = [(each, theirs[0].written) for each, theirs in pair.clashes[1:]]
    for rival in rivals[:RIVALS_TRIED]:
        if subjects.identifies(rival, pair.theirs) and rival.kind == "identifier" and subjects.are_parallel(pair):
            continue
        repaired = pair.in_their_figures((figure, rival.written), *others)
        if _is_repaired(pair, model, repaired) or _says_more(pair, model, figure, repaired):
            return _found(pair, DIFFERENCES[figure.kind], REPAIRED)
    return NEITHER


def _another_holder(pair: Pair, model: Questioner) -> Comparison:
    """Another name, where only one can be right."""
    if len(pair.strangers) != 1 or pair.clashes or pair.denies:
        return NEITHER
    (name,) = pair.strangers
    is_holder = subjects.has_one_holder(pair) and _acts(name, pair.ours.text)
    if not (is_holder or subjects.has_one_value(pair)):
        return NEITHER
    for rival in pair.their_strangers[:RIVALS_TRIED]:
        if not is_holder and _word_before(name, pair.ours.text) != _word_before(rival, pair.theirs.text):
            continue
        repaired = pair.in_their_figures((name, rival.written))
        # The model hardly sees a name, so the rest of the two must be as good as the same.
        if _is_entailed(pair, model, repaired, least=SUPPORT[Standard.FOUND]) or _says_more(
            pair, model, name, repaired
        ):
            return _found(pair, "name", REPAIRED)
    return NEITHER


def _another_word(pair: Pair, model: Questioner) -> Comparison:
    """The two are alike, and one denies the other or has an opposite word."""
    ours, theirs = pair.only_ours, pair.only_theirs
    if [each.kind for each in pair.ours.figures] != [each.kind for each in pair.theirs.figures] and not (
        pair.ours.figures and all(knows_figure(each, pair.passage, pair.setting) for each in pair.ours.figures)
    ):
        return NEITHER  # "Closed on 25 December" is an exception to "open".
    if pair.denies:
        if ours if pair.ours.denial is not None else theirs:  # So is "not insured for driving abroad".
            return NEITHER
    elif (
        not (ours and theirs)
        or any(name.start for name in pair.strangers)
        or (not subjects.has_one_value(pair) and (len(ours + theirs) > 2 or (ours[0] == pair.ours.topic[-1])))
    ):
        return NEITHER
    strength = model.ask(pair.theirs.text, pair.hypothesis).contradiction
    if strength >= BOTH_WAYS and model.ask(pair.hypothesis, pair.theirs.text).contradiction >= BOTH_WAYS:
        return _found(pair, "polarity" if pair.denies else "detail", strength)
    return NEITHER


def _denial(pair: Pair, model: Questioner) -> Comparison:
    """The sentence must contradict both alone and among its neighbours."""
    # The model takes almost any "not" for a contradiction, so what is denied must be something that they say.
    if pair.ours.denial is not None and not _is_entailed(pair, model, pair.ours.affirming(pair.hypothesis)):
        return NEITHER
    strength = 1.0
    for premise, _ in pair.premises():
        strength = min(strength, model.ask(premise, pair.hypothesis).contradiction)
        if strength < CONTRADICTION:
            return NEITHER
    difference = DIFFERENCES[pair.clashes[0][0].kind] if pair.clashes else "polarity" if pair.denies else "detail"
    return _found(pair, difference, strength)


def _says_more(pair: Pair, model: Questioner, changed: Particular, repaired: str) -> bool:
    """ "The budget was raised to €40,000" does not follow from "The budget is €40,000", but the reverse does."""
    if pair.only_theirs or subjects.adds_a_condition(pair, changed) or subjects.differ_in_subject(pair):
        return False
    return len(pair.shared) > 0 and model.ask(repaired, pair.theirs.text).entailment >= SUPPORT[Standard.FOUND]


def _word_before(name: Particular, sentence: str) -> list[str]:
    return [word for word in sentence[: name.start].split() if word not in ("now", "the")][-1:]


def _acts(name: Particular, sentence: str) -> bool:
    before = sentence[: name.start]
    return not before or before.endswith((" by ", " is ", " be ", " was ", ", "))


def _is_repaired(pair: Pair, model: Questioner, repaired: str) -> bool:
    for premise, _ in pair.premises():
        entailment = model.ask(premise, repaired).entailment
        if entailment >= REPAIRED or (
            entailment >= HALF_REPAIRED and model.ask(premise, pair.hypothesis).contradiction >= BOTH_WAYS
        ):
            return True
    return False


def _is_entailed(pair: Pair, model: Questioner, hypothesis: str, *, least: float = REPAIRED) -> bool:
    return any(model.ask(premise, hypothesis).entailment >= least for premise, _ in pair.premises())


def _found(pair: Pair, difference: Difference, strength: float) -> Comparison:
    return Comparison(Verdict.CONTRADICTED, pair.theirs.span, difference, strength)
