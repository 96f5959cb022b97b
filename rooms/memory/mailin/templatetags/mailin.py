from datetime import timedelta
from typing import Any

from django import template

from loomworks.engagements.models import Engagement
from rooms.memory.mailin import selectors

FAILURE_SHOWN = timedelta(days=7)

register = template.Library()


@register.inclusion_tag("mailin/notice.html")
def mail_notice(project: Engagement) -> dict[str, Any]:
    if not selectors.takes_mail() or project.is_personal:
        return {}
    return {
        "project": project,
        "problem": selectors.standing_problem(selectors.open_address(project)),
        "failed": selectors.troubled(selectors.deliveries_to(project), within=FAILURE_SHOWN).count(),
    }
