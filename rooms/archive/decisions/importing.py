import zlib
from functools import partial
from typing import IO
from uuid import UUID
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, Channel, require_person
from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.errors import Invalid
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.record.log import Entry, append_event, append_events
from loomworks.record.models import AgentSession, Arrival, Event
from loomworks.record.verification import verify_engagement
from loomworks.record.visibility import unrestricted
from loomworks.teams.creation import next_address_number, start_membership
from loomworks.teams.events import MEMBER_LEFT
from rooms.archive import arrivals, events, loading, private_notes, tables
from rooms.shaping.actions.builtin import declare_default_types

# What a damaged or hand-made archive can raise while it is read and checked.
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, ValidationError, IntegrityError, DataError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)


def import_project(*, archive: IO[bytes], actor: ActorRef) -> Engagement:
    """All or nothing. The importer becomes the project's only member, as its Operator.

    Call it outside any transaction: it makes many short ones, and nobody sees the project before the last.
    """
    require_person(actor)
    try:
        with ZipFile(archive) as bundle, unrestricted():
            return _import(bundle, actor)
    except BadZipFile as error:
        raise Invalid("This file is not a zip archive, or it is damaged or cut short.") from error
    except DAMAGE as error:
        raise Invalid(f"This archive is damaged: {type(error).__name__}: {str(error)[:200]}") from error


def _import(bundle: ZipFile, actor: ActorRef) -> Engagement:
    manifest = loading.read_manifest(bundle)
    engagement = loading.read_project(manifest)
    arrivals.make_way(engagement.id)
    people = loading.new_people(manifest, may_name=None if actor.channel == Channel.COMMAND else {actor.id})
    loading.check_tables(bundle, manifest, engagement)
    arrival = arrivals.begin(engagement, people)
    storing = partial(arrivals.storing, arrival)
    try:
        loading.load_tables(bundle, manifest, storing)
        for name in loading.project_files(bundle, engagement):  # Before verifying, which reads them.
            tables.store_file(bundle, name)
        withheld = private_notes.withheld_texts(engagement)
        with storing():
            imported = _take_over(engagement, actor, withheld)
        if problem := verify_engagement(engagement).problem:
            raise Invalid(f"This archive's record is not whole: {problem}.", code="not_whole")
        with storing():
            Arrival.objects.filter(id=arrival.id).delete()
            engagement.number = next_address_number()
            engagement.save(update_fields=["number"])
            for kind in ("embed_notes", "read_notes", "check_conflicts"):  # Vectors, readings and flags do not travel.
                enqueue_upkeep(kind=kind, cause=imported)
    except Exception:
        arrivals.discard(arrival, [person.id for person in people])
        raise
    return engagement


def _take_over(engagement: Engagement, actor: ActorRef, withheld: list[UUID]) -> Event:
    now = timezone.now()
    head = {"head": engagement.head_hash, "withheld": withheld}
    imported = append_event(
        engagement=engagement, actor=actor, kind=events.IMPORTED, subject_id=engagement.id, data=head
    )
    live = Membership.objects.filter(engagement=engagement, ended_at=None)
    endings = [Entry(MEMBER_LEFT, each.id, {"person": each.person_id}) for each in live]
    append_events(engagement=engagement, actor=actor, entries=endings)
    live.update(ended_at=now)
    start_membership(engagement=engagement, person=actor.responsible, designation=Designation.OPERATOR, actor=actor)
    private_notes.dismiss_withheld(engagement, actor)
    declare_default_types(engagement=engagement, actor=actor)  # An earlier release had fewer.
    AgentSession.objects.filter(engagement=engagement, ended_at=None).update(ended_at=now)
    return imported
