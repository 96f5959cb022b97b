"""A person says whether an upload is a newer version of the file of its name, or a separate one."""

from uuid import UUID

from django.db.models import Q

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.jobs.models import ACTIVE_STATES
from loomworks.record.access import deciding
from rooms.memory.actions import revise_note, take_back
from rooms.memory.decisions import commit_note, retract_note
from rooms.memory.models import AssertionVersion, How, State
from rooms.memory.selectors import all_versions, history, version_in
from rooms.memory.uploads import events
from rooms.memory.uploads.actions import keep_copy, keeping, queue_reading, record
from rooms.memory.uploads.models import BROUGHT, Change, Filing, Grounds, Origin, Upload, UploadPassage
from rooms.memory.uploads.namesakes import file_as
from rooms.memory.uploads.selectors import filed_uploads, get_upload, is_newest


def refile_upload(*, engagement: Engagement, actor: ActorRef, upload_id: UUID, filing: Filing) -> Upload:
    """Undo what the upload did where it was, and read it again where it belongs."""
    with keeping() as kept, deciding(engagement=engagement, actor=actor):
        upload = get_upload(engagement=engagement, upload_id=upload_id)
        if (upload.read_at or upload.grounds == Grounds.PERSON) and upload.is_newer_version == (
            filing == Filing.VERSION
        ):
            return upload
        other = _other_file(upload, filing)
        _undo(upload, actor)
        upload.counts, upload.warnings, upload.read_at = {}, [], None
        queue_reading(upload, file_as(upload, actor, events.REFILED, filing, Grounds.PERSON, other))
        upload.save(update_fields=["counts", "warnings", "read_at", "job"])
        if filing == Filing.SEPARATE and other.original:
            # The earlier file gets back its order, and the held notes that this one displaced.
            kept.append(keep_copy(other, actor, Origin.RESTORED))
            record(kept, actor, None)
    return upload


def _other_file(upload: Upload, filing: Filing) -> Upload:
    """The newest version of the file that this one is to join or to leave."""
    joined = upload.compared_with.source_id if upload.compared_with else None
    home = upload.source_id if filing == Filing.SEPARATE else joined
    other = (
        filed_uploads().filter(source=home).exclude(id=upload.id).exclude(file_name__salt="").order_by("number").last()
    )
    if other is None or upload.origin != Origin.SENT:
        raise Conflict("There is no earlier file that this one was compared with.", code="wrong_state")
    if not upload.original:
        raise Conflict("The original was erased, so it cannot be read again. Upload it anew.", code="erased")
    reading = Upload.objects.filter(source__in=[upload.source_id, other.source_id], job__state__in=ACTIVE_STATES)
    if not upload.read_at or reading.exists():
        raise Conflict("This file, or another of its name, has not been read yet.", code="wrong_state")
    if not is_newest(upload):
        raise Conflict("A later version builds on this one. Open that version.", code="stale_version")
    return other


def _undo(upload: Upload, actor: ActorRef) -> None:
    """What people have since written themselves is left as it is."""
    rows = upload.passages.exclude(change=Change.UNDONE)
    brought = all_versions().filter(id__in=rows.filter(change__in=BROUGHT).values("version"), how=How.UPLOADED)
    take_back(engagement=upload.engagement, actor=actor, versions=list(brought.filter(status__state=State.HELD)))
    for saved in brought.filter(status__state=State.COMMITTED):
        _unsave(saved, actor)
    # The held versions that this upload displaced are forgotten, so that the earlier file offers them again.
    displaced = Q(version__status__state=State.LAPSED) | Q(
        version__status__ended_position__in=brought.values("position"), version__status__state=State.REPLACED
    )
    earlier = UploadPassage.objects.filter(displaced, upload__source=upload.source_id).exclude(upload=upload)
    earlier.update(change=Change.UNDONE)
    rows.exclude(change__in=BROUGHT).delete()
    rows.update(change=Change.UNDONE)  # Kept, so that erasing the file finds the words that it left here.


def _unsave(saved: AssertionVersion, actor: ActorRef) -> None:
    engagement, versions = saved.engagement, history(saved.assertion)
    if version_in(versions, State.HELD):
        return
    ended_by_it = (each for each in versions if each.status.ended_position == saved.status.committed_position)
    if (before := next(ended_by_it, None)) is None:
        reason = "Its file was read again, as another file than was first assumed."
        retract_note(
            engagement=engagement, actor=actor, assertion_id=saved.assertion_id, version=saved.number, rationale=reason
        )
        return
    restored = revise_note(
        engagement=engagement,
        actor=actor,
        assertion=saved.assertion,
        version=saved.number,
        content=before.content,
        how=How.UPLOADED,
        normative_force=before.normative_force,
        layout=before.layout,
        heading=before.heading,
    )
    commit_note(engagement=engagement, actor=actor, assertion_id=saved.assertion_id, version=restored.number)
