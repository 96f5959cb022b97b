import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, MULTILINGUAL, fetch, model_name, model_status
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.run import JobRun
from loomworks.record.models import Event
from rooms.memory.models import Tally
from rooms.memory.search.actions import embed_batch, embed_sentence_batch, refresh_pack
from rooms.memory.search.models import IndexState

KIND = "embed_notes"
SECONDS_PER_TURN = 10
PAUSE_AFTER_FAILURE = timedelta(minutes=1)
MET_ANOTHER_LANGUAGE = Q(has_other_languages=True) | ~Q(sentence_model="")


def embed_notes(run: JobRun) -> None:
    """With no model there is nothing to embed: the sweep queues the work again once it has arrived."""
    if model_status(EMBEDDER).state == "waiting":
        fetch(EMBEDDER)
    embedder = local.embedder()
    refresh_pack(run.engagement, storing=run.storing)
    deadline = time.monotonic() + SECONDS_PER_TURN
    while (embedder and embed_batch(run.engagement, embedder, storing=run.storing) is not None) or _sentences(run):
        if time.monotonic() > deadline:  # To the back of the queue, so that one large import holds up nobody else.
            with run.finishing():
                enqueue_upkeep(kind=KIND, cause=run.job.authorised_by)
            return


def _sentences(run: JobRun) -> bool:
    """Only for a project that has met another language, since asking for the model starts a large download."""
    if not IndexState.objects.filter(MET_ANOTHER_LANGUAGE, engagement=run.engagement).exists():
        return False
    embedder = local.multilingual_embedder()
    return embedder is not None and embed_sentence_batch(run.engagement, embedder, storing=run.storing)


def queue_missing_vectors() -> None:
    """For notes that were saved before the model arrived, were imported, or have another model's vectors."""
    if not model_status(EMBEDDER).ready:
        return
    project = OuterRef("engagement")
    complete = IndexState.objects.filter(
        engagement=project, model=model_name(EMBEDDER), embedded_through__gte=OuterRef("position")
    )
    if model_status(MULTILINGUAL).ready:
        read = Q(sentence_model=model_name(MULTILINGUAL), sentences_through__gte=OuterRef("position"))
        complete = complete.filter(read | ~MET_ANOTHER_LANGUAGE)
    lately = Q(state__in=ACTIVE_STATES) | Q(
        state=Job.State.FAILED, finished_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    under_way = Job.objects.filter(lately, engagement=project, kind=KIND)
    for tally in Tally.objects.filter(
        ~Exists(complete), ~Exists(under_way), position__gt=0, engagement__erased_at=None, engagement__arrival=None
    ):
        if cause := Event.objects.filter(engagement_id=tally.engagement_id, position=tally.position).first():
            with transaction.atomic():
                enqueue_upkeep(kind=KIND, cause=cause)
