"""Search over saved notes. The caller has already been given `Access` to the engagement."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from uuid import UUID

import numpy as np
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, MULTILINGUAL, Embedder, ModelStatus, Vectors, model_status, unit
from loomworks.language.words import fold, terms
from loomworks.record.access import engagements_of
from loomworks.text import clean_text
from rooms.memory.models import AssertionVersion
from rooms.memory.search import highlights, relevance, signals
from rooms.memory.search.cache import Head, current_index, is_cached, load_tokens
from rooms.memory.search.encoding import encode_note
from rooms.memory.search.index import NONE, Index, Mask, View
from rooms.memory.search.loading import load_versions
from rooms.memory.search.models import NoteVector
from rooms.memory.search.query import Query, read_query
from rooms.memory.search.ranking import Ranked, rank

QUERY_LIMIT = 2_000
MOST_RESULTS = 100
RELATED_COSINE = 0.45
_UNFINISHED_WORD = re.compile(r"[^\W_]{2,}$")


@dataclass(frozen=True, kw_only=True)
class Filters:
    """`since` and `until` are the days of saving, both included, in the active time zone. `as_of` is a position.

    `among` names notes by the positions of their commits. With `holding`, a note must have a term of each set, or
    reply to a question that does.
    """

    author_id: UUID | None = None
    source_id: UUID | None = None
    force: str | None = None
    since: date | None = None
    until: date | None = None
    as_of: int | None = None
    among: Collection[int] | None = None
    holding: Sequence[Collection[str]] = ()


@dataclass(frozen=True)
class Hit:
    """`score` orders one search; `evidence` compares across projects."""

    version: AssertionVersion
    score: float
    evidence: float
    relevant: bool
    terms: Sequence[str]
    ranked: Ranked

    @property
    def spans(self) -> list[highlights.Span]:
        return highlights.matching_spans(self.version.content, self.terms)

    @property
    def excerpt(self) -> list[highlights.Piece]:
        return highlights.excerpt(self.version.content, self.terms)


@dataclass(frozen=True)
class Candidate:
    """A hit whose note has not been read from the database."""

    engagement: Engagement
    ranked: Ranked
    evidence: float
    relevant: bool
    terms: Sequence[str]


@dataclass(frozen=True)
class Found:
    """`pending` counts the notes that wait for vectors. With no model on its way, nothing waits."""

    hits: list[Hit]
    pending: int
    status: ModelStatus
    # What each of the query's terms is worth in this project, and those that no note has.
    rarity: Mapping[str, float] = field(default_factory=dict)
    unknown: Collection[str] = ()
    has_other_languages: bool = False

    @property
    def keywords_only(self) -> bool:
        return not self.status.ready

    @property
    def notice(self) -> str:
        if not self.status.ready:
            return self.status.message
        notes = "1 note is" if self.pending == 1 else f"{self.pending:,} notes are"
        return f"{notes} still being indexed, and can be found only by keyword until then." if self.pending else ""


def search_notes(
    *, engagement: Engagement, query: str, limit: int = 10, filters: Filters | None = None, typing: bool = False
) -> Found:
    """With `typing`, an unknown last word is taken for the start of one that the project has."""
    text, filters = clean_text(query, name="The query", limit=QUERY_LIMIT), filters or Filters()
    embedder, status = local.embedder(), model_status(EMBEDDER)
    if typing:
        with current_index(engagement.id, embedder) as (index, head):
            text = _completed(text, index, view_for(index, head, filters))
    read = read_query(text, embedder=embedder, today=timezone.localdate())
    with current_index(engagement.id, embedder) as (index, head):
        candidates, pending = _rank(engagement, index, head, read, filters, min(limit, MOST_RESULTS))
        view = view_for(index, head, filters)
        holders = {term: len(index.occurrences(term, view)[0]) for term in read.terms}
    return Found(
        _hits(candidates),
        pending if status.expected else 0,
        status,
        rarity={term: signals.rarity(count, among=view.count) for term, count in holders.items()},
        unknown={term for term, count in holders.items() if not count},
        has_other_languages=bool(head.has_other_languages),
    )


def search_everywhere(*, person: Person, query: str, limit: int = 20, typing: bool = False) -> Found:
    """All of a person's projects and their own space. Each hit's `version.engagement` is already loaded."""
    text, limit = clean_text(query, name="The query", limit=QUERY_LIMIT), min(limit, MOST_RESULTS)
    embedder, status = local.embedder(), model_status(EMBEDDER)
    read = cache(partial(read_query, embedder=embedder, today=timezone.localdate()))
    engagements = list(engagements_of(person).order_by("-last_event_at"))
    ranked: dict[Engagement, list[Candidate]] = {}
    pending = 0
    # Those in memory go first, or loading the others would push each out just before its turn.
    for engagement in sorted(engagements, key=lambda each: not is_cached(each.id)):
        with current_index(engagement.id, embedder) as (index, head):
            meant = _completed(text, index, index.view(head.position)) if typing else text
            ranked[engagement], waiting = _rank(engagement, index, head, read(meant), Filters(), limit)
        pending += waiting
    # Scores do not compare across projects. Evidence does, once it is made to follow each project's own order.
    merged = [
        (worth, candidate)
        for candidates in map(ranked.__getitem__, engagements)
        for candidate, worth in zip(candidates, sorted((c.evidence for c in candidates), reverse=True), strict=True)
        if candidate.relevant or candidate.ranked.coverage > 0
    ]
    best = [candidate for _, candidate in sorted(merged, key=lambda pair: -pair[0])[:limit]]
    return Found(_hits(best), pending if status.expected else 0, status)


def related_notes(*, engagement: Engagement, version: AssertionVersion, limit: int = 5) -> list[AssertionVersion]:
    """The saved notes nearest in meaning to any version, held ones included. Without the model, nearest in words."""
    embedder = local.embedder()
    if embedder is None:
        hits = search_notes(engagement=engagement, query=version.content[:QUERY_LIMIT], limit=limit + 1).hits
        near = [hit.version for hit in hits if hit.relevant]
    else:
        vector = note_vectors([version], embedder=embedder)[0]
        with current_index(engagement.id, embedder) as (index, head):
            cosines = index.vectors.scan(vector, slots=len(index)) * index.view(head.position).standing
            slots = np.flatnonzero(cosines >= RELATED_COSINE)
            keys = [index.keys[slot] for slot in slots[np.argsort(-cosines[slots], kind="stable")[: limit + 1]]]
        versions = load_versions(engagement.id, keys)
        near = [versions[key] for key in keys if key in versions]
    return [other for other in near if other.assertion_id != version.assertion_id][:limit]


def note_vectors(versions: Sequence[AssertionVersion], *, embedder: Embedder) -> Vectors:
    """A unit row for each of one project's versions, in order. What the worker has not stored yet is embedded here."""
    rows = np.zeros((len(versions), embedder.dimensions), np.float32)
    for start in range(0, len(versions), 500):
        batch = versions[start : start + 500]
        positions = [version.status.committed_position for version in batch]
        found = NoteVector.objects.filter(engagement_id=batch[0].engagement_id, model=embedder.name)
        stored = dict(found.filter(position__in=[at for at in positions if at]).values_list("position", "windows"))
        for row, (version, position) in enumerate(zip(batch, positions, strict=True), start):
            windows = (
                stored.get(position or 0)
                or encode_note(embedder, text=version.content, heading=version.assertion.heading).windows
            )
            rows[row] = np.frombuffer(windows, np.int8).reshape(-1, embedder.dimensions).mean(axis=0)
    return unit(rows)


def _rank(
    engagement: Engagement, index: Index, head: Head, query: Query, filters: Filters, limit: int
) -> tuple[list[Candidate], int]:
    """The best notes, and how many still wait for vectors."""
    view = view_for(index, head, filters)
    allowed = allowed_by(index, view, filters)
    ranking = rank(index, view, query, allowed=allowed, limit=limit, load_tokens=partial(load_tokens, engagement.id))
    verdicts = relevance.judge(index, view, query, ranking, project_name=engagement.name)
    candidates = [
        Candidate(engagement, each, relevance.evidence(each), verdict, query.terms)
        for each, verdict in zip(ranking, verdicts, strict=True)
    ]
    waiting = index.columns["row"] == NONE
    if head.has_other_languages and model_status(MULTILINGUAL).state not in ("off", "unavailable"):
        waiting = waiting | (index.columns["since"] > (head.sentences_through or 0))
    return candidates, int(np.count_nonzero(view.standing & waiting))


def _hits(candidates: Sequence[Candidate]) -> list[Hit]:
    versions = {
        engagement: load_versions(
            engagement.id, [each.ranked.key for each in candidates if each.engagement == engagement]
        )
        for engagement in {each.engagement for each in candidates}
    }
    hits = []
    for each in candidates:
        if version := versions[each.engagement].get(each.ranked.key):
            version.engagement = each.engagement
            hits.append(Hit(version, each.ranked.score, each.evidence, each.relevant, each.terms, each.ranked))
    return hits


def view_for(index: Index, head: Head, filters: Filters) -> View:
    return index.view(head.position if filters.as_of is None else min(filters.as_of, head.position))


def allowed_by(index: Index, view: View, filters: Filters) -> Mask:
    allowed = view.standing
    author, source = (id and id.hex for id in (filters.author_id, filters.source_id))
    for column, value in (("author", author), ("source", source), ("force", filters.force)):
        if value:
            allowed = allowed & (index.columns[column] == index.codes.get(value, NONE - 1))
    if filters.since:
        allowed = allowed & (index.columns["saved_at"] >= _midnight(filters.since))
    if filters.until and filters.until < date.max:
        allowed = allowed & (index.columns["saved_at"] < _midnight(filters.until + timedelta(days=1)))
    if filters.among is not None:
        allowed = allowed & np.isin(index.columns["since"], list(filters.among))
    for either in filters.holding:
        holds = np.zeros(len(index) + 1, bool)
        for term in either:
            holds[index.occurrences(term, view)[0]] = True
        asked = holds & np.append(index.columns["ends_asking"], False)
        allowed = allowed & (holds[:-1] | asked[view.neighbours[-1]])
    return allowed


def _midnight(day: date) -> float:
    return datetime.combine(day, time.min, timezone.get_current_timezone()).timestamp()


def _completed(text: str, index: Index, view: View) -> str:
    last = _UNFINISHED_WORD.search(text)
    if not last or any(len(index.occurrences(term, view)[0]) for term in terms(last[0])):
        return text
    typed = fold(last[0])
    # The index holds stems, and "meeti" has already gone past its own.
    passed = [
        typed[:-cut] for cut in (1, 2, 3, 4) if len(typed) - cut >= 4 and typed[:-cut] in index.vocabulary.numbers
    ]
    longer = sorted(
        (term for term in index.vocabulary.terms if term.startswith(typed)), key=lambda term: (len(term), term)
    )
    counts = {term: len(index.occurrences(term, view)[0]) for term in longer[:50] or passed[:1]}
    best = max(counts, key=counts.__getitem__, default="")
    return text[: last.start()] + best if counts.get(best) else text
