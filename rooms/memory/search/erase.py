from loomworks.record.erasure import Erasure, chunks
from rooms.memory.models import VersionStatus
from rooms.memory.search.actions import retire_indexes
from rooms.memory.search.models import IndexState, NoteTokens, NoteVector, SentenceVectors


def erase(erasure: Erasure) -> None:
    """Vectors can give words away, so they go too. A note that stays is embedded again."""
    for chunk in chunks(erasure.assertion_ids | erasure.reworded_ids):
        statuses = VersionStatus.objects.filter(assertion__in=chunk).values_list("assertion", "committed_position")
        saved = [(note_id, position) for note_id, position in statuses if position]
        for positions in chunks(position for _, position in saved):
            for table in (NoteVector, NoteTokens, SentenceVectors):
                table.objects.filter(engagement=erasure.engagement, position__in=positions).delete()
        if again := [position for note_id, position in saved if note_id in erasure.reworded_ids]:
            states = IndexState.objects.filter(engagement=erasure.engagement)
            for counter in ("embedded_through", "sentences_through"):
                states.filter(**{f"{counter}__gte": min(again)}).update(**{counter: min(again) - 1})
    if erasure.assertion_ids or erasure.reworded_ids:
        retire_indexes(erasure.engagement)
