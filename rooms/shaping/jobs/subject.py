"""Which notes, and which of their sentences, are about a document's subject."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from loomworks.inference import local
from loomworks.language.identifiers import find_identifiers
from loomworks.language.words import terms, without_links
from rooms.manifestation.organising.material import Note
from rooms.memory.search.selectors import MOST_RESULTS, Filters, search_notes
from rooms.memory.timeline.subjects import Subject, passages_about, read_subject
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.parts import Focus, Material
from rooms.shaping.models import Shape

MOST_RERANKED, ALWAYS_RERANKED = 60, 20
CHARACTERS_RERANKED = 600
# The reranker's logits. It is strict about wording, so a note that search also calls relevant needs less.
UNRELATED, ENOUGH_IF_RELEVANT, ENOUGH = -9.0, -4.5, 0.0
LEADING = 12
SQUARELY, IN_PASSING = 0.8, 0.5  # Strengths. A note that opens with the subject has 1.
OPENING_WORDS = 20


def focus_on(shape: Shape, material: Material) -> dict[UUID, Focus]:
    """An identifier is matched exactly. Words are also matched by meaning, and may lead to an identifier."""
    subject = read_subject(material.about)
    notes = sorted(material.notes, key=lambda note: (str(note.source_id), note.place, note.number))
    notes = [note for note in notes if not material.reading(note).boilerplate]
    focus = dict(_naming(subject, notes))
    if not any(each.kind != "label" for each in subject.identifiers) or len(subject.words) > 3:
        scored = _by_meaning(shape, notes)
        if alias := _alias(subject, scored):
            focus |= _naming(alias, notes)
        # Where many notes name it, one that does not must be very near in meaning.
        least = SQUARELY if len(focus) >= LEADING and not alias else 0
        for note, strength, is_enough in scored:
            if note.id in focus:
                focus[note.id].strength = max(focus[note.id].strength, min(strength, SQUARELY))
            elif is_enough and strength >= least and not (alias or subject).has_rival_in(note.text):
                focus[note.id] = Focus([(0, len(note.text))], min(strength, IN_PASSING) if alias else strength)
    for note in notes:
        reading = material.reading(note)
        if note.id not in focus and reading.subject_from and subject.is_named_in(reading.subject):
            focus[note.id] = Focus([(0, len(note.text))], 1.0)
    return focus | dict(_whole_records(material, focus))


def _naming(subject: Subject, notes: list[Note]) -> Iterator[tuple[UUID, Focus]]:
    serials, words = [each.serial.casefold() for each in subject.identifiers], set(subject.words)
    above: Note | None = None
    for note in notes:
        carried = bool(above and note.source_id and (above.source_id, above.heading) == (note.source_id, note.heading))
        everything = " ".join((*note.heading, note.text)).casefold()
        # Most notes are ruled out without being read sentence by sentence.
        may_name = any(serial in everything for serial in serials) if serials else words <= set(terms(everything))
        above = None
        if carried or may_name:
            found = passages_about(subject, note.text, heading=note.heading, carried=carried)
            above = note if found.carries_on else None
            if found.spans:
                opening = " ".join(without_links(note.text, "").split()[:OPENING_WORDS])
                is_its_topic = carried or any(map(subject.is_named_in, (opening, *note.heading)))
                yield note.id, Focus(found.spans, 1.0 if is_its_topic else IN_PASSING)


def _by_meaning(shape: Shape, notes: list[Note]) -> list[tuple[Note, float, bool]]:
    """Best first, each with its strength and whether that alone is enough."""
    by_version = {note.version_id: note for note in notes}
    filters = Filters(as_of=shape.manifestation.position)
    found = search_notes(engagement=shape.engagement, query=shape.about, limit=MOST_RESULTS, filters=filters)
    hits = [hit for hit in found.hits if hit.version.id in by_version]
    hits = [hit for rank, hit in enumerate(hits) if hit.relevant or rank < ALWAYS_RERANKED][:MOST_RERANKED]
    candidates = [by_version[hit.version.id] for hit in hits]
    if not hits or (reranker := local.reranker()) is None:
        return [(note, IN_PASSING, True) for note, hit in zip(candidates, hits, strict=True) if hit.relevant]
    texts = [without_links(": ".join((*note.heading, note.text)), "")[:CHARACTERS_RERANKED] for note in candidates]
    scores = reranker.scores(shape.about, texts).tolist()
    best = max(*scores, ENOUGH)
    scored = [
        (note, (score - UNRELATED) / (best - UNRELATED), score >= (ENOUGH_IF_RELEVANT if hit.relevant else ENOUGH))
        for note, hit, score in zip(candidates, hits, scores, strict=True)
        if score > UNRELATED
    ]
    return sorted(scored, key=lambda each: -each[1])


def _alias(subject: Subject, scored: list[tuple[Note, float, bool]]) -> Subject | None:
    """People ask about "making the GIL optional", and the minutes call it PEP 703."""
    leading = [without_links(note.text, "") for note, *_ in scored[:LEADING]]
    named = Counter(
        key for text in leading for key in {each.key for each in find_identifiers(text) if each.kind == "code"}
    )
    if subject.identifiers or not named or not any(is_enough for *_, is_enough in scored):
        return None
    key, count = named.most_common(1)[0]
    return read_subject(key) if count > max(2, len(leading) / 2) else None


def _whole_records(material: Material, focus: dict[UUID, Focus]) -> Iterator[tuple[UUID, Focus]]:
    """A decision record is on a subject as a whole, and the more so the more of it is."""
    for notes in DecisionRecords(material, material.notes).files.values():
        if strengths := sorted((focus[note.id].strength for note in notes if note.id in focus), reverse=True):
            strength = strengths[0] * (1 if len(strengths) > 2 else 0.7)
            yield from ((note.id, Focus([(0, len(note.text))], strength)) for note in notes)
