from typing import Any

from django import template

from loomworks.inference.local import pending_models

register = template.Library()


@register.inclusion_tag("server/models.html")
def model_progress() -> dict[str, Any]:
    return {"pending": pending_models()}
