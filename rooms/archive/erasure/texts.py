"""Erased words in the `Text` table: other notes, the brief, discussions, reasons and names."""

from collections.abc import Iterator
from functools import partial
from uuid import UUID

from loomworks.record.erasure import Copy, Erasure, Match, Sought, chunks
from loomworks.record.models import Event, Text
from rooms.memory import events as note_events
from rooms.memory.models import AssertionVersion

# By what an event's kind starts with.
PLACES = {
    "seed": "The brief",
    "seed_finding": "A question about the brief",
    "consideration": "A consideration",
    "engagement": "The project's name",
    "upload": "A file's name",
    "assertion": "The reason for withdrawing a note",
    "record": "The reason for an earlier erasure",
    "shape": "The history of a draft",
}
DIGESTS = ("seal", "checksum")
# JSON, which would not survive an edit. The row that it defines is redacted, and listed, in its place.
DEFINITION = "definition"
WITHOUT_OTHER_TEXTS = (note_events.HELD.name, note_events.REVISED.name, note_events.COMMITTED.name)


def find_copies(sought: Sought) -> Iterator[Copy]:
    if sought.everything:
        return
    texts = Text.objects.filter(engagement=sought.engagement).exclude(salt="")
    notes = AssertionVersion.objects.filter(engagement=sought.engagement).values_list("text", flat=True)
    of_notes = set(notes)
    in_notes, elsewhere = {}, {}
    for text_id, body in texts.values_list("id", "body").iterator(chunk_size=2_000):
        if text_id in of_notes:  # A note that stays loses only secrets. For anything more, it is erased whole.
            if found := list(sought.matches(text_id, [body], only=[Match.CERTAIN])):
                in_notes[text_id] = found[0][1]
        elif found := list(sought.matches(text_id, [body, body.replace("\\n", " ").replace('\\"', '"')])):
            elsewhere[text_id] = found
    yield from _in_notes(sought, in_notes)
    if elsewhere:
        yield from _elsewhere(sought, elsewhere)


def _in_notes(sought: Sought, found: dict[UUID, str]) -> Iterator[Copy]:
    for chunk in chunks(found):
        versions = AssertionVersion.objects.filter(text__in=chunk).order_by("status__display_number")
        for text_id, note_id, number, owner_id in versions.values_list(
            "text", "assertion", "status__display_number", "status__private_to"
        ):
            if note_id not in sought.assertion_ids:
                remove = partial(_redact_note, sought, text_id, note_id)
                yield Copy((Text, text_id), remove, f"Note #{number}", found[text_id], owner_id=owner_id)


def _elsewhere(sought: Sought, found: dict[UUID, list[tuple[Match, str]]]) -> Iterator[Copy]:
    events = Event.objects.filter(engagement=sought.engagement).exclude(kind__in=WITHOUT_OTHER_TEXTS)
    named_by = {
        UUID(text_id): (name, event.kind.partition(".")[0], event.phrase, event.responsible_id)
        for event in events.exclude(body__contains='"texts":{}').iterator(chunk_size=2_000)
        for name, text_id in event.text_ids.items()
    }
    for text_id, matches in found.items():
        name, subject, phrase, person_id = named_by.get(text_id, ("", "", "", None))
        place = PLACES.get(subject, phrase and f"Where somebody {phrase}")
        for match, words in matches if name not in DIGESTS else ():
            if name != DEFINITION:
                owner_id = person_id if subject == "approval" else None  # It is what they said in chat.
                yield Copy((Text, text_id), partial(_redact, sought, text_id), place, words, match, owner_id)
            elif match != Match.WORDS:
                yield Copy((Text, text_id), partial(_blank, text_id), match=match)


def _redact(sought: Sought, text_id: UUID, erasure: Erasure) -> None:
    text = Text.objects.get(id=text_id)
    if not text.is_erased and (body := sought.redact(text_id, text.body)) != text.body:
        erasure.rewrite(text, body)


def _redact_note(sought: Sought, text_id: UUID, note_id: UUID, erasure: Erasure) -> None:
    text = Text.objects.get(id=text_id)
    body = sought.redact(text_id, text.body, only=[Match.CERTAIN], same_length=True)
    if not text.is_erased and body != text.body:
        erasure.rewrite(text, body)
        erasure.reworded_ids.add(note_id)


def _blank(text_id: UUID, erasure: Erasure) -> None:
    erasure.text_ids.add(text_id)
