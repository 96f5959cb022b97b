"""Reads of stored checks. The caller has already been given `Access` to the engagement."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from rooms.memory.checks.models import TextCheck
from rooms.memory.checks.reports import Report, with_notes
from rooms.memory.models import AssertionVersion
from rooms.memory.selectors import standing_versions

JOB_KIND = "check_text"


def checks_of(*, engagement: Engagement, actor: ActorRef) -> QuerySet[TextCheck]:
    """The asker's own, newest first."""
    found = TextCheck.objects.filter(engagement=engagement, asker_id=actor.id, expires_at__gt=timezone.now())
    return found.defer("file").order_by("-created_at")


def get_check(*, engagement: Engagement, actor: ActorRef, check_id: UUID) -> TextCheck:
    found = checks_of(engagement=engagement, actor=actor).filter(id=check_id).first()
    if found is None:
        raise NotFound("There is no such check. A checked text is kept for a day, for its asker alone.")
    return found


def report_of(check: TextCheck) -> Report:
    sentences = with_notes(check.engagement, check.sentences, check.findings)
    return Report(sentences, len(check.sentences), check.state, check.id, check.name, check.error, check.remarks)


def named_notes(engagement: Engagement, note_ids: Sequence[Any] | None) -> list[AssertionVersion] | None:
    """Those of the notes that are saved. None stands for the whole record."""
    return None if note_ids is None else list(standing_versions(engagement).filter(assertion__in=note_ids))
