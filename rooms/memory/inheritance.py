"""Internal belongs to the fact: a note that restates an internal one is internal, until a person says otherwise.

The test here needs no model, so it runs as a note is held and nothing can be drafted before it. It catches a fact that
is typed again with other figures. The conflict check follows, and catches one that is put in other words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.identifiers import find_identifiers
from loomworks.language.times import find_times
from loomworks.language.words import content_terms
from loomworks.record.log import append_event
from loomworks.record.models import Event
from rooms.memory import events
from rooms.memory.models import Assertion, AssertionVersion, Source, State

MOST_COMPARED = 2_000  # Of the notes marked one by one, and of those in internal sources: the newest of each.
FEWEST_TERMS = 2
LEAST_SHARE = 0.6


class Gist(NamedTuple):
    """What a text is about, whatever its figures: its words, the kinds of its figures, and its identifiers."""

    terms: frozenset[str]
    identifiers: frozenset[str]


def restate_internal(engagement: Engagement, texts: Sequence[str]) -> set[str]:
    """Those of the texts that restate an internal note, even one that has been corrected or withdrawn."""
    notes = Assertion.objects.filter(engagement=engagement, internal=True)
    in_sources = Assertion.objects.filter(source__in=Source.objects.filter(engagement=engagement, internal=True))
    versions = AssertionVersion.objects.exclude(status__state=State.DISCARDED).exclude(layout__has_key="cells")
    return restatements(texts, of=[text for each in (notes, in_sources) for text in _newest(versions, each)])


def _newest(versions: QuerySet[AssertionVersion], notes: QuerySet[Assertion]) -> list[str]:
    found = versions.filter(assertion__in=notes).order_by("-position")
    return list(found.values_list("text__body", flat=True)[:MOST_COMPARED])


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


@lru_cache(maxsize=3 * MOST_COMPARED)
def _gist(text: str) -> Gist:
    figures = [(each.start, each.end, each.dimension) for each in find_amounts(text)]
    figures += [(each.start, each.end, "date") for each in find_dates(text)]
    figures += [(each.start, each.end, "time") for each in find_times(text)]
    letters = list(text)
    for start, end, _ in figures:
        letters[start:end] = " " * (end - start)
    terms = {*content_terms("".join(letters)), *(f"<{kind}>" for _, _, kind in figures)}
    return Gist(frozenset(terms), frozenset(each.key for each in find_identifiers(text)))
