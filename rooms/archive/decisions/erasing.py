"""The one way in which text leaves the record. It needs an Operator, a typed phrase and a reason."""

from collections.abc import Iterator
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import Right, deciding
from loomworks.record.erasure import Erasure
from loomworks.record.events import ERASED
from loomworks.record.log import Entry, append_event, append_events, new_text
from loomworks.record.models import ERASED_MARK, Event, Text
from loomworks.record.replay import events_of
from loomworks.record.visibility import unrestricted
from loomworks.teams.notifications.models import Notification
from loomworks.text import clean_text
from rooms.archive import tables
from rooms.archive.jobs import purge
from rooms.archive.selectors import Target, phrase_for, versions_of
from rooms.memory import events as memory_events
from rooms.memory import transitions
from rooms.memory.models import AssertionVersion, Source, State, VersionStatus
from rooms.memory.selectors import tally_of
from rooms.memory.uploads.selectors import uploads_in

ENDINGS = (
    (State.HELD, memory_events.DISCARDED, State.DISCARDED),
    (State.COMMITTED, memory_events.RETRACTED, State.RETRACTED),
)


def erase(*, engagement: Engagement, actor: ActorRef, target: Target, confirmation: str, reason: str) -> Event:
    """Erase a note, a source with its file and notes, or the whole project."""
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE), unrestricted():
        phrase = phrase_for(target)
        if " ".join(confirmation.casefold().split()) != phrase.casefold():
            raise Invalid(f"To erase this, type “{phrase}” exactly. Nothing was erased.", code="not_confirmed")
        reason = clean_text(reason, name="The reason", limit=REASON_LIMIT)
        versions = [] if isinstance(target, Engagement) else list(versions_of(target))
        erasure = _erasure(engagement, target, versions)
        if erasure.appears_in(reason):
            raise Invalid("The reason is kept, so it must not repeat what is being erased.")
        _end(engagement, actor, versions)
        _scrub_labels(erasure)
        erasure.text_ids.update(_reasons_quoting(erasure))
        for path in settings.ERASERS:
            import_string(path)(erasure)
        if erasure.everything:
            _close_project(erasure)
        event = _erase_texts(erasure, actor, target, reason)
        enqueue_upkeep(kind="purge_erased", cause=event)  # In case this process dies before the next line.
    purge(event)
    return event


def _erasure(engagement: Engagement, target: Target, versions: list[AssertionVersion]) -> Erasure:
    erasure = Erasure(
        engagement=engagement,
        everything=isinstance(target, Engagement),
        assertion_ids=frozenset(version.assertion_id for version in versions),
        version_ids=frozenset(version.id for version in versions),
        source_id=target.id if isinstance(target, Source) else None,
        passages=tuple({version.content for version in versions if not version.text.is_erased}),
    )
    if erasure.everything:
        for model in (*tables.project_tables(exported=True), *tables.project_tables(exported=False)):
            erasure.files |= tables.file_names(model.objects.filter(engagement=engagement))
    return erasure


def _end(engagement: Engagement, actor: ActorRef, versions: list[AssertionVersion]) -> None:
    """An erased note must not stay among the facts."""
    tally, why = tally_of(engagement), new_text(engagement, "Erased by an Operator.")
    for state, kind, ending in ENDINGS:
        due = [version for version in versions if version.state == state]
        texts = {"rationale": why} if ending == State.RETRACTED else {}
        entries = [Entry(kind, version.assertion_id, transitions.about(version), texts) for version in due]
        appended = append_events(engagement=engagement, actor=actor, entries=entries)
        transitions.move(tally, list(zip(due, appended, strict=True)), ending, rationale=texts.get("rationale"))
    tally.save()


def _scrub_labels(erasure: Erasure) -> None:
    jobs = Job.objects.filter(engagement=erasure.engagement).exclude(label="")
    if not erasure.everything:
        # Each version of a file may have come under another name.
        uploads = list(uploads_in(erasure.engagement).filter(source=erasure.source_id))
        reading, pages = {each.job_id for each in uploads}, {each.get_absolute_url() for each in uploads}
        quoting = [job.id for job in jobs if job.id in reading or erasure.appears_in(f"{job.label} {job.error}")]
        jobs = jobs.filter(id__in=quoting)
        notifications = Notification.objects.filter(engagement=erasure.engagement)
        quoting = [each.id for each in notifications if each.url in pages or erasure.appears_in(each.message)]
        notifications.filter(id__in=quoting).delete()
    jobs.filter(state__in=ACTIVE_STATES).update(state=Job.State.FAILED, lease=None)
    jobs.update(label=ERASED_MARK, error="", payload={})


def _reasons_quoting(erasure: Erasure) -> Iterator[UUID]:
    """The reasons that were given for withdrawing other notes, and for earlier erasures."""
    withdrawals = VersionStatus.objects.filter(engagement=erasure.engagement, rationale__isnull=False)
    erasures = [event.text_ids["reason"] for event in events_of(erasure.engagement, ERASED)]
    reasons = Text.objects.filter(Q(id__in=withdrawals.values("rationale")) | Q(id__in=erasures))
    return (text.id for text in reasons if erasure.appears_in(text.body))


def _close_project(erasure: Erasure) -> None:
    engagement = erasure.engagement
    Job.objects.filter(engagement=engagement, label="").delete()
    for model in tables.project_tables(exported=False):
        model.objects.filter(engagement=engagement).delete()
    Engagement.objects.filter(id=engagement.id).update(name=ERASED_MARK, erased_at=timezone.now())


def _erase_texts(erasure: Erasure, actor: ActorRef, target: Target, reason: str) -> Event:
    engagement = erasure.engagement
    texts: QuerySet[Text] = Text.objects.filter(engagement=engagement)
    (texts if erasure.everything else texts.filter(id__in=erasure.text_ids)).update(body=ERASED_MARK, salt="")
    return append_event(
        engagement=engagement,
        actor=actor,
        kind=ERASED,
        subject_id=target.id,
        data={
            "what": target._meta.model_name,
            "everything": erasure.everything,
            "notes": len(erasure.assertion_ids),
            "texts": sorted(erasure.text_ids),
            "files": sorted(filter(None, erasure.files)),
        },
        texts={"reason": new_text(engagement, reason)},
    )
