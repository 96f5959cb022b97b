from collections.abc import Iterable
from uuid import UUID

from django.db.models import Prefetch, QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from rooms.memory.answers.models import Answer, AnswerUse


def all_answers() -> QuerySet[Answer]:
    uses = AnswerUse.objects.select_related(
        "version__text", "version__status", "version__assertion__source", "version__reading"
    )
    return Answer.objects.select_related("engagement").prefetch_related(Prefetch("uses", uses))


def answers_by_id(ids: Iterable[UUID]) -> dict[UUID, Answer]:
    """In two queries. An erased answer is simply missing."""
    return all_answers().in_bulk(list(ids))


def get_answer(*, engagement: Engagement, answer_id: UUID) -> Answer:
    found = all_answers().filter(engagement=engagement, id=answer_id).first()
    if found is None:
        raise NotFound("There is no such answer in this project.")
    return found
