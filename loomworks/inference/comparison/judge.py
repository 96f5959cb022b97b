"""The order of the questions: the same thing? the same figures? and only then, what does the model say?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from loomworks.inference import local
from loomworks.inference.comparison import exact, meaning, rules, subjects
from loomworks.inference.comparison.clauses import Clause, clauses_of
from loomworks.inference.comparison.pairs import PASSAGE_CHARACTERS, Pair
from loomworks.inference.comparison.verdicts import NEITHER, Comparison, Excerpt, Obstacle, Standard, Verdict

MOST_ASKED = 4  # Pieces of evidence put to the model, for each sentence.
MOST_UNASKED = 2
LEAST_COSINE = {Standard.CHOSEN: 0.25, Standard.FOUND: 0.55}
CITED_CHARACTERS = 4_000  # A statement may draw on several notes at once.
NEARLY_NEAREST = 0.06


def compare(statement: Excerpt, evidence: Sequence[Excerpt], *, standard: Standard) -> list[Comparison]:
    """One comparison for each piece of evidence. Support is for every sentence, and a contradiction for any."""
    sentences = [each for each in clauses_of(statement.text) if each.terms and not each.is_question]
    compared = [_compare_sentence(sentence, statement, evidence, standard) for sentence in sentences]
    found = [_together(each) for each in zip(*compared, strict=True)] or [NEITHER] * len(evidence)
    for at, each in enumerate(evidence):
        if each.text == statement.text and standard != Standard.RULE:
            found[at] = Comparison(Verdict.SUPPORTED, (0, len(each.text)), strength=1)
        elif each.is_row and statement.is_row:
            found[at] = exact.by_cells(statement, each)
    return found


def model_is_here() -> bool:
    return local.model_status(local.ENTAILER).ready


def model_is_coming() -> bool:
    return local.model_status(local.ENTAILER).pending


def _compare_sentence(
    sentence: Clause, statement: Excerpt, evidence: Sequence[Excerpt], standard: Standard
) -> list[Comparison]:
    found, unsettled = [NEITHER] * len(evidence), {}
    reach = CITED_CHARACTERS if standard == Standard.CITED else PASSAGE_CHARACTERS
    for at, each in enumerate(evidence):
        if statement.is_row and each.is_row:
            continue
        pairs = [Pair(sentence, theirs, statement, each, reach) for theirs in _nearest_first(sentence, each)]
        if settled := next(filter(None, _exactly(pairs, standard)), None):
            found[at] = settled
        elif pairs and _is_worth_asking(pairs[0], standard):
            unsettled[at] = pairs[0]
    if not unsettled:
        return found
    readable = {at: pair for at, pair in unsettled.items() if sentence.is_english and pair.passage.is_english}
    entailer = local.entailer() if readable else None
    for at in unsettled:
        obstacle = Obstacle.LANGUAGE if at not in readable else None if entailer else Obstacle.NO_MODEL
        found[at] = replace(NEITHER, obstacle=obstacle)
    if entailer:
        already = any(each.supports for each in found)
        for at, comparison in _by_model(readable, meaning.Questioner(entailer), standard, supported=already):
            found[at] = comparison
    return found


def _nearest_first(sentence: Clause, evidence: Excerpt) -> list[Clause]:
    def nearness(other: Clause) -> tuple[int, int]:
        return -len(other.terms & {*sentence.topic, *sentence.figure_terms}), len(other.terms ^ sentence.terms)

    return sorted((each for each in clauses_of(evidence.text) if not each.is_question), key=nearness)


def _exactly(pairs: Sequence[Pair], standard: Standard) -> Iterator[Comparison | None]:
    """Support comes first: a note may give the same sentence for two days, and agree by one of them."""
    if standard == Standard.RULE:
        yield from map(rules.by_bounds, pairs[:1])
        return
    settled = [(pair, each) for pair in pairs if len(pair.only_ours) <= 1 and (each := exact.by_words(pair))]
    yield from (each for _, each in settled if each.supports)
    yield from (NEITHER if subjects.belong_apart(pair) else each for pair, each in settled)


def _is_worth_asking(pair: Pair, standard: Standard) -> bool:
    if standard == Standard.RULE:
        return rules.touches(pair)
    if standard == Standard.UNASKED and (not subjects.are_parallel(pair) or subjects.belong_apart(pair)):
        return False
    return subjects.could_be_related(pair)


def _by_model(
    pairs: dict[int, Pair], model: meaning.Questioner, standard: Standard, *, supported: bool
) -> Iterator[tuple[int, Comparison]]:
    if standard == Standard.RULE:
        yield from ((at, rules.by_meaning(pair, model)) for at, pair in pairs.items())
    elif standard == Standard.CITED:
        yield from ((at, meaning.support(pair, model, standard)) for at, pair in pairs.items())
    elif standard == Standard.UNASKED:
        yield from ((at, meaning.contradiction(pairs[at], model, standard)) for at in list(pairs)[:MOST_UNASKED])
    elif pairs := {at: pair for at, pair in pairs.items() if not pair.passage.terms.isdisjoint(pair.ours.topic)}:
        cosines = _cosines(pairs)
        nearest = sorted(pairs, key=lambda at: -cosines[at])[:MOST_ASKED]
        least = max(LEAST_COSINE[standard], cosines[nearest[0]] - NEARLY_NEAREST)
        found = {at: meaning.support(pairs[at], model, standard) for at in nearest}
        supported = supported or any(each.supports for each in found.values())
        for at, comparison in found.items():
            pair = pairs[at]
            # Only the note that is nearest in meaning may contradict, and a supported sentence only by its twin.
            may = cosines[at] >= least and pair.shared and (not supported or subjects.are_parallel(pair))
            if may and not comparison.supports and not subjects.belong_apart(pair):
                yield at, meaning.contradiction(pair, model, standard)
            else:
                yield at, comparison


def _cosines(pairs: dict[int, Pair]) -> dict[int, float]:
    """Without the search model, the share of our words that they have stands in."""
    if (embedder := local.embedder()) is None:
        return {at: len(pair.shared) / max(len(set(pair.ours.topic)), 1) for at, pair in pairs.items()}
    ours, *theirs = embedder.embed(
        [next(iter(pairs.values())).ours.text, *(pair.theirs.text for pair in pairs.values())]
    )
    return {at: float(ours @ vector) for at, vector in zip(pairs, theirs, strict=True)}


def _together(comparisons: Sequence[Comparison]) -> Comparison:
    if against := [each for each in comparisons if each.contradicts]:
        return max(against, key=lambda each: each.strength)
    if all(each.supports for each in comparisons):
        span = min(each.span[0] for each in comparisons), max(each.span[1] for each in comparisons)
        return replace(min(comparisons, key=lambda each: each.strength), span=span)
    return next((each for each in comparisons if each.obstacle), NEITHER)
