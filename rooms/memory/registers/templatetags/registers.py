"""Entries, on pages that are about something else."""

from typing import Any

from django import template

from loomworks.accounts.models import Person
from rooms.memory.models import AssertionVersion
from rooms.memory.registers import selectors

MINE_SHOWN = 5

register = template.Library()


@register.inclusion_tag("registers/my_actions.html")
def my_actions(person: Person) -> dict[str, Any]:
    ids = list(selectors.my_actions(person).values_list("id", flat=True)[: MINE_SHOWN + 1])
    return {
        "rows": selectors.rows_for(ids[:MINE_SHOWN], person=person),
        "more": len(ids) > MINE_SHOWN,
        "earlier": not ids and selectors.my_actions(person, earlier=True).exists(),
    }


@register.simple_tag
def rows_of(version: AssertionVersion, person: Person) -> list[selectors.Row]:
    return selectors.rows_for(list(version.entries.order_by("start").values_list("id", flat=True)), person=person)
