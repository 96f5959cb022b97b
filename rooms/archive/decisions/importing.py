import zlib
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, transaction
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, Channel, require_person
from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.errors import Invalid
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.record.log import Entry, append_event, append_events
from loomworks.record.models import AgentSession
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import start_membership
from loomworks.teams.events import MEMBER_LEFT
from rooms.archive import events, loading, private_notes, tables

# What a damaged or hand-made archive can raise while it is read and checked.
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, ValidationError, IntegrityError, DataError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)


def import_project(*, archive: IO[bytes], actor: ActorRef) -> Engagement:
    """All or nothing. The importer becomes the project's only member, as its Operator."""
    importer = require_person(actor)
    try:
        with ZipFile(archive) as bundle, transaction.atomic():
            manifest = loading.read_manifest(bundle)
            engagement = loading.load_project(manifest)
            people = loading.load_people(manifest, may_name=None if actor.channel == Channel.COMMAND else {importer.id})
            loading.load_tables(bundle, manifest, engagement, people)
            files = loading.project_files(bundle, engagement)
            _take_over(engagement, actor)
            _store(bundle, files, engagement)
    except BadZipFile as error:
        raise Invalid("This file is not a zip archive, or it is damaged or cut short.") from error
    except DAMAGE as error:
        raise Invalid(f"This archive is damaged: {type(error).__name__}: {str(error)[:200]}") from error
    return engagement


def _take_over(engagement: Engagement, actor: ActorRef) -> None:
    now = timezone.now()
    head = {"head": engagement.head_hash, "withheld": private_notes.withheld_texts(engagement)}
    imported = append_event(
        engagement=engagement, actor=actor, kind=events.IMPORTED, subject_id=engagement.id, data=head
    )
    live = Membership.objects.filter(engagement=engagement, ended_at=None)
    endings = [Entry(MEMBER_LEFT, each.id, {"person": each.person_id}) for each in live]
    append_events(engagement=engagement, actor=actor, entries=endings)
    live.update(ended_at=now)
    start_membership(engagement=engagement, person=actor.responsible, designation=Designation.OPERATOR, actor=actor)
    private_notes.dismiss_withheld(engagement, actor)
    AgentSession.objects.filter(engagement=engagement, ended_at=None).update(ended_at=now)
    Job.objects.filter(engagement=engagement, state__in=ACTIVE_STATES).update(
        state=Job.State.FAILED, lease=None, error="It was unfinished when the project was exported."
    )
    for kind in ("embed_notes", "check_conflicts"):  # Neither vectors nor flags travel.
        enqueue_upkeep(kind=kind, cause=imported)


def _store(bundle: ZipFile, files: set[str], engagement: Engagement) -> None:
    """Files first, because verifying reads them; and none is left behind by a refusal."""
    try:
        for name in files:
            tables.store_file(bundle, name)
        if problem := verify_engagement(engagement).problem:
            raise Invalid(f"This archive's record is not whole: {problem}.", code="not_whole")
    except BaseException:
        for name in files:
            default_storage.delete(name)
        raise
