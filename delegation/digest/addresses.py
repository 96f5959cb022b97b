"""Where the links in a digest or a calendar lead."""

from django.http import HttpRequest
from django.urls import reverse

from loomworks.web.pages import absolute_url


def site_of(request: HttpRequest) -> str:
    return absolute_url(request, "/").removesuffix("/")


def feed_url(request: HttpRequest, token: str) -> str:
    return absolute_url(request, reverse("digest:feed", args=[token]))
