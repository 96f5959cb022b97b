import hashlib
from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.record.replay import Problem, Replay, events_of
from rooms.memory.uploads import events
from rooms.memory.uploads.models import ZIP, Upload
from rooms.memory.uploads.selectors import open_original


def verify(engagement: Engagement) -> Iterator[Problem]:
    replay, positions = Replay("file"), {}
    for event in events_of(engagement, events.RECEIVED, events.FILED, events.REFILED, events.READ):
        if event.kind == events.READ.name:
            replay.set(event, read_at=event.at, **event.data)
        elif event.kind == events.RECEIVED.name:
            positions[event.subject_id] = event.position
            texts = {f"{name}_id": text_id for name, text_id in event.text_ids.items()}
            replay.set(event, read_at=None, author_person_id=event.responsible_id, **event.data, **texts)
        else:
            replay.set(event, read_at=None, **event.data)
            replay.rows[str(event.subject_id)].pop("counts", None)  # They grow until it has been read again.
    uploads = Upload.objects.filter(engagement=engagement)
    yield from replay.compare(uploads.values())
    for upload in uploads.exclude(format=ZIP).select_related("checksum"):  # Only its files are kept.
        if not upload.checksum.is_erased and (fault := _fault_in_original(upload)):
            yield Problem(positions.get(upload.id), f"the original of file {upload.id} {fault}")


def _fault_in_original(upload: Upload) -> str | None:
    try:
        with open_original(upload) as file:
            return None if hashlib.sha256(file.read()).hexdigest() == upload.checksum.body else "has been altered"
    except NotFound:
        return "is missing"
