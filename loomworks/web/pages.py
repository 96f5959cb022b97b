"""What page views share: the access check, paging, forms and downloads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import IO, Any, Concatenate, Generic, TypeVar, cast
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_http_methods

from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.accounts.models import Person
from loomworks.errors import Invalid
from loomworks.record.access import Access, Right, access_engagement

PROJECT = "projects/<uuid:engagement_id>"
PAGE_SIZE = 50
# A sandboxed document has an origin of its own, and runs no script.
SANDBOX_POLICY = (
    "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
)

Row = TypeVar("Row")
View = Callable[..., HttpResponseBase]


def person_of(request: HttpRequest) -> Person:
    """The signed-in person. Middleware has already turned everybody else away."""
    return cast(Person, request.user)


def actor_of(request: HttpRequest) -> ActorRef:
    return as_person(person_of(request), Channel.PAGE)


def is_htmx(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def project_page(
    right: Right, *methods: str
) -> Callable[[Callable[Concatenate[HttpRequest, Access, ...], HttpResponseBase]], View]:
    """Turns the URL's `engagement_id` into an authorised `Access`. With no methods named, the view takes GET."""

    def decorate(view: Callable[..., HttpResponseBase]) -> View:
        @wraps(view)
        def authorised(request: HttpRequest, engagement_id: UUID, **path: Any) -> HttpResponseBase:
            return view(
                request, access_engagement(actor=actor_of(request), engagement_id=engagement_id, right=right), **path
            )

        allowed = list(methods or ("GET", "HEAD"))
        vars(authorised)["required_rights"] = dict.fromkeys(allowed, right)
        return require_http_methods(allowed)(authorised)

    return decorate


def valid_data(form: BaseForm) -> dict[str, Any]:
    """A form's cleaned data, or a refusal that names each bad field. The page keeps what was typed."""
    if form.is_valid():
        return form.cleaned_data
    labels = {name: f"{form[name].label}: " for name in form.fields}
    raise Invalid(" ".join(labels.get(name, "") + " ".join(map(str, errors)) for name, errors in form.errors.items()))


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    count: int
    previous_url: str | None
    next_url: str | None


def paginate(
    request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], *, count: int | None = None, size: int = PAGE_SIZE
) -> Page[Any]:
    """One page, by `?page=`. Pass `count` where a tally already knows it."""
    if count is None:
        count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    last = max(1, -(-count // size))
    asked = request.GET.get("page", "")
    number = min(max(int(asked), 1), last) if asked.isdecimal() and len(asked) < 10 else 1

    def url(to: int) -> str | None:
        query = request.GET.copy()
        query["page"] = str(to)
        return f"{request.path}?{query.urlencode()}" if 1 <= to <= last else None

    return Page(list(rows[(number - 1) * size : number * size]), count, url(number - 1), url(number + 1))


def file_response(
    file: IO[bytes], *, name: str, content_type: str = "application/octet-stream", inline: bool = False
) -> FileResponse:
    """A stored file, served so that nothing in it can run as the application."""
    name = "".join(letter if letter.isprintable() and letter not in '/\\"' else "_" for letter in name)
    response = FileResponse(file, as_attachment=not inline, filename=name, content_type=content_type)
    # Browsers will not show a sandboxed PDF, and their viewers already keep it apart from the page.
    is_pdf = content_type == "application/pdf"
    response["Content-Security-Policy"] = (
        "frame-ancestors 'self'" if is_pdf else f"{SANDBOX_POLICY}; frame-ancestors 'self'"
    )
    response["X-Frame-Options"] = "SAMEORIGIN"
    response["Cache-Control"] = "private, no-store"
    return response
