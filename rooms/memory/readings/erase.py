from uuid import UUID

from loomworks.record.erasure import Erasure, chunks
from loomworks.record.models import Event
from rooms.memory.readings import events
from rooms.memory.readings.actions import settle_entries
from rooms.memory.readings.models import Entry, Mention, Reading, ReadingProgress, Suggestion


def erase(erasure: Erasure) -> None:
    """A note that stays is read again if it lost words, or took its subject from one that did."""
    kinds = [kind.name for kind in events.OF_ENTRIES]
    for ids in chunks(erasure.assertion_ids):
        for event in Event.objects.filter(subject_id__in=ids, kind__in=kinds):
            erasure.text_ids.update(map(UUID, event.text_ids.values()))
    touched = set(erasure.assertion_ids | erasure.reworded_ids)
    for table in (Reading, Entry, Mention):
        for ids in chunks(erasure.changed[table]):
            touched.update(table.objects.filter(id__in=ids).values_list("version__assertion", flat=True))
    for ids in chunks(list(touched)):
        touched.update(Reading.objects.filter(subject_from__in=ids).values_list("version__assertion", flat=True))
    for ids in chunks(touched):
        entries = Entry.objects.filter(version__assertion__in=ids)
        in_families = list(entries.exclude(family=None))
        Suggestion.objects.filter(later__assertion__in=ids).delete()
        for table in (Entry, Mention, Reading):
            table.objects.filter(version__assertion__in=ids).delete()
        settle_entries(erasure.engagement, in_families)
    if touched - erasure.assertion_ids:
        ReadingProgress.objects.filter(engagement=erasure.engagement).update(edition=0)
