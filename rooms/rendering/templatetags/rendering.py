from django import template
from django.utils.text import get_text_list

from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.selectors import replacement_of, viewable_formats

register = template.Library()
register.filter("replacement", replacement_of)
register.filter("viewable", viewable_formats)


@register.filter
def format_name(form: str) -> str:
    return FORMATS[form].label


@register.filter
def format_names(formats: list[str]) -> str:
    return str(get_text_list([format_name(form) for form in formats], "and"))
