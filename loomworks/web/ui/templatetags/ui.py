from datetime import datetime, timedelta
from typing import Any

from django import template
from django.db.models import F
from django.forms import BoundField
from django.template import Context
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import engagements_of
from loomworks.web.ui.icons import ICONS
from loomworks.web.ui.summaries import summarise_rooms

SIDEBAR_PROJECTS = 20

register = template.Library()


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', ICONS[name])


@register.simple_block_tag
def capture(content: str) -> str:
    """Put what a block says into a variable, so that the frame can use it twice."""
    return content.strip()


@register.inclusion_tag("partials/field.html")
def field(bound_field: BoundField) -> dict[str, Any]:
    return {"field": bound_field}


@register.simple_tag(takes_context=True)
def link(context: Context, view_name: str, label: str, icon_name: str = "", *args: Any) -> str:
    """A navigation link that knows when it is the current page."""
    url = reverse(view_name, args=args)
    current = SafeString(' aria-current="page"') if context["request"].path == url else ""
    return format_html('<a href="{}"{}>{}{}</a>', url, current, icon(icon_name) if icon_name else "", label)


@register.simple_tag
def room_tabs(engagement: Engagement) -> dict[str, Any]:
    summaries = summarise_rooms(engagement)
    return {"rooms": summaries.items(), "running": any(summary.running for summary in summaries.values())}


@register.simple_tag
def sidebar(person: Person) -> dict[str, Any]:
    """The person's own space and their most recently active projects, by name so that the list holds still."""
    live = engagements_of(person).exclude(state=Engagement.State.ARCHIVED)
    space, *projects = live.order_by(F("owner").asc(nulls_last=True), "-last_event_at")[: SIDEBAR_PROJECTS + 1]
    return {"space": space, "projects": sorted(projects, key=lambda project: project.name.casefold())}


@register.filter
def when(moment: datetime | None) -> str:
    """A moment in the reader's time zone, as briefly as its age allows, with the full form on hover."""
    if not moment:
        return ""
    local, today = timezone.localtime(moment), timezone.localdate()
    day = {today: "today", today - timedelta(days=1): "yesterday"}.get(local.date())
    brief = f"{day} {local:%H:%M}" if day else dateformat.format(local, "j M" if local.year == today.year else "j M Y")
    full = dateformat.format(local, "j F Y, H:i T")
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(timespec="seconds"), full, brief)


@register.filter
def thousands(number: int | None) -> str:
    return f"{number or 0:,}"
