"""Internal belongs to the fact: a note that restates an internal one is internal, until a person says otherwise.

The test here needs no model, so it runs as a note is held and nothing can be drafted before it. It catches a fact that
is typed again with other figures, and a figure that is given again in other words. The conflict check follows, and
catches a fact that is put in other words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.language.amounts import Amount, find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.identifiers import find_identifiers
from loomworks.language.times import find_times
from loomworks.language.units import COUNT, DURATION, MONEY
from loomworks.language.words import content_terms
from loomworks.record.log import append_event
from loomworks.record.models import Event
from rooms.memory import events
from rooms.memory.models import Assertion, AssertionVersion, Source, State
from rooms.memory.selectors import has_internal_marks

MOST_COMPARED = 2_000  # Of the notes marked one by one, and of those in internal sources: the newest of each.
MOST_SOUGHT = 50  # Amounts of one note.
FEWEST_TERMS = 2
LEAST_SHARE = 0.6


class Gist(NamedTuple):
    """What a text is about: its words, the kinds of its figures, and its identifiers."""

    terms: frozenset[str]
    identifiers: frozenset[str]
    sums: frozenset[tuple[Decimal, int]]  # Each amount worth hiding, and how many shared words show it to be the same.


def restate_internal(engagement: Engagement, texts: Sequence[str]) -> set[str]:
    """Those of the texts that restate an internal note, even one that has been corrected or withdrawn."""
    if not has_internal_marks(engagement):
        return set()
    notes = Assertion.objects.filter(engagement=engagement, internal=True)
    in_sources = Assertion.objects.filter(source__in=Source.objects.filter(engagement=engagement, internal=True))
    versions = AssertionVersion.objects.exclude(status__state=State.DISCARDED)
    is_row = Q(layout__has_key="cells")
    prose = [text for each in (notes, in_sources) for text in _newest(versions.exclude(is_row), each)]
    rows = [text for each in (notes, in_sources) for text in _newest(versions.filter(is_row), each)]
    return restatements(texts, of=prose) | set(repeating_figures(texts, of=prose + rows))


def _newest(versions: QuerySet[AssertionVersion], notes: QuerySet[Assertion]) -> list[str]:
    found = versions.filter(assertion__in=notes).order_by("-position").values_list("text__body", "layout")
    return [own_words(text, layout) for text, layout in found[:MOST_COMPARED]]


def own_words(text: str, layout: dict[str, Any]) -> str:
    """A row without its column names, which every other row shares."""
    return "; ".join(text[start:end] for *_, start, end in layout.get("cells", ())) or text


def repeating_figures(texts: Sequence[str], *, of: Iterable[str]) -> dict[str, str]:
    """Each text that gives an original's amount beside some of its words, as a budget's row does, and that original."""
    holders: dict[Decimal, list[tuple[str, int]]] = defaultdict(list)
    for original in dict.fromkeys(of):
        for value, needed in _gist(original).sums:
            holders[value].append((original, needed))
    found = {}
    for text in texts if holders else ():
        words = {term for term in _gist(text).terms if term[0] != "<"}
        candidates = (each for value, _ in _gist(text).sums for each in holders.get(value, ()))
        if repeated := next((each for each, needed in candidates if len(words & _gist(each).terms) >= needed), None):
            found[text] = repeated
    return found


def inherit_figures(
    *, engagement: Engagement, actor: ActorRef, heirs: Sequence[AssertionVersion], originals: Iterable[AssertionVersion]
) -> None:
    """Mark each heir that repeats a figure of one of the internal originals."""
    notes = {own_words(each.content, each.layout): each.assertion for each in originals}
    repeated = repeating_figures([heir.content for heir in heirs], of=notes)
    for note, words in {heir.assertion: repeated[heir.content] for heir in heirs if heir.content in repeated}.items():
        inherit_mark(engagement=engagement, actor=actor, note=note, original=notes[words])


def inherit_by_edit(*, engagement: Engagement, actor: ActorRef, revision: AssertionVersion, before: str) -> None:
    """An edit can bring an internal figure into a public note."""
    if revision.assertion.is_internal or _gist(revision.content).sums <= _gist(before).sums:
        return
    originals = AssertionVersion.objects.filter(
        Q(assertion__internal=True) | Q(assertion__source__internal=True),
        engagement=engagement,
        text__body__regex=figure_pattern(revision.content),
    ).exclude(status__state=State.DISCARDED)
    newest = originals.select_related("text", "assertion__source").order_by("-position")[:MOST_COMPARED]
    inherit_figures(engagement=engagement, actor=actor, heirs=[revision], originals=newest)


def figure_pattern(text: str) -> str:
    """For the database to find the notes that may have one of its amounts, however grouped. Empty if it has none."""
    return "|".join("[^0-9]?".join(_digits(value)) for value, _ in sorted(_gist(text).sums)[-MOST_SOUGHT:])


def restatements(texts: Sequence[str], *, of: Iterable[str]) -> set[str]:
    """A restatement may change figures, and add or drop a few words. With one word for another it is a new fact."""
    if not (originals := {_gist(text) for text in of}):
        return set()
    holders: dict[str, list[str]] = defaultdict(list)
    gists = {text: _gist(text) for text in texts}
    for text, gist in gists.items():
        for term in gist.terms:
            holders[term].append(text)
    found = set()
    for original in originals:
        for text, shared in Counter(text for term in original.terms for text in holders.get(term, ())).items():
            fewer, more = sorted((len(original.terms), len(gists[text].terms)))
            if (
                shared == fewer >= max(FEWEST_TERMS, LEAST_SHARE * more)
                and gists[text].identifiers == original.identifiers
            ):
                found.add(text)
    return found


def inherit_mark(*, engagement: Engagement, actor: ActorRef, note: Assertion, original: Assertion) -> None:
    """The caller holds the project's lock. A person's own word on the note is never overruled."""
    if note.internal or not original.is_internal:
        return
    if Event.objects.filter(engagement=engagement, kind=events.MARKED.name, subject_id=note.id).exists():
        return
    note.internal = True
    note.save(update_fields=["internal"])
    data = {"internal": True, "number": note.display_number, "original": original.display_number}
    append_event(engagement=engagement, actor=actor, kind=events.MARK_INHERITED, subject_id=note.id, data=data)


@lru_cache(maxsize=5 * MOST_COMPARED)
def _gist(text: str) -> Gist:
    amounts = find_amounts(text)
    figures = [(each.start, each.end, each.dimension) for each in amounts]
    figures += [(each.start, each.end, "date") for each in find_dates(text)]
    figures += [(each.start, each.end, "time") for each in find_times(text)]
    letters = list(text)
    for start, end, _ in figures:
        letters[start:end] = " " * (end - start)
    terms = {*content_terms("".join(letters)), *(f"<{kind}>" for _, _, kind in figures)}
    sums = frozenset((abs(each.value), needed) for each in amounts if (needed := _words_needed(each)))
    return Gist(frozenset(terms), frozenset(each.key for each in find_identifiers(text)), sums)


def _words_needed(amount: Amount) -> int:
    """£31,500 seldom turns up twice by chance, and £50 often does. "Three weeks" is everywhere, and gives 0."""
    size = abs(amount.value)
    if not size or (amount.dimension in (COUNT, DURATION) and size < 100):
        return 0
    return 1 if len(_digits(size)) > 2 or (amount.dimension == MONEY and size >= 1_000) else 2


def _digits(value: Decimal) -> str:
    return "".join(map(str, value.as_tuple().digits)).strip("0")
