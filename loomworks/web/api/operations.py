"""One plain function per API operation. Its declaration authorises, validates, serialises and writes the schema."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import getdoc
from typing import IO, Any, cast

from django.http.response import HttpResponseBase
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import ListField, Serializer
from rest_framework.views import APIView

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, Invalid
from loomworks.record.access import Access, Right, access_engagement
from loomworks.record.visibility import viewing_as
from loomworks.web.api.errors import ErrorSerializer
from loomworks.web.api.paging import PagingSerializer, page_of, page_serializer

PROJECT_API = "api/v1/engagements/<uuid:engagement_id>"
ERROR_STATUSES = (400, 401, 403, 404, 409, 413, 415, 429)
Shape = type[Serializer]


@dataclass
class Call:
    request: Request
    actor: ActorRef
    body: dict[str, Any]
    query: dict[str, Any]
    granted: Access | None

    @property
    def access(self) -> Access:
        return cast(Access, self.granted)

    @property
    def engagement(self) -> Engagement:
        return self.access.engagement

    @property
    def person(self) -> Person:
        """The caller in person. An agent is refused, so it never sees what is its person's own."""
        if self.actor.kind != ActorKind.PERSON:
            raise Forbidden("An agent's token works only inside its project.")
        return self.actor.responsible


@dataclass(frozen=True, kw_only=True)
class Operation:
    function: Callable[..., Any]
    method: str
    right: Right | None = None  # Required on a route with an `engagement_id`, and checked before anything else.
    body: Shape | None = None
    query: Shape | None = None
    gives: Shape | None = None  # Without it, the function returns a file's response, or None with status 204.
    paged: bool = False
    status: int = 200
    also: int | None = None  # Another status with the same shape, for a function that returns its own response.
    multipart: bool = False
    headers: Sequence[str] = ()


def operation(method: str, **declaration: Any) -> Callable[[Callable[..., Any]], Operation]:
    """Declare `function(call, **path)` with `Operation`'s fields. Its docstring's first line is the summary."""
    return lambda function: Operation(function=function, method=method, **declaration)


def route(*operations: Operation) -> Callable[..., HttpResponseBase]:
    """The view for one path."""
    members: dict[str, Any] = {each.method.lower(): _handler(each) for each in operations}
    members["http_method_names"] = list(members)
    members["parser_classes"] = [MultiPartParser if any(each.multipart for each in operations) else BoundedJSONParser]
    members["content_negotiation_class"] = AlwaysJSON
    view = cast(type[APIView], type(operations[0].function.__name__, (APIView,), members)).as_view()
    vars(view)["required_rights"] = {each.method: each.right for each in operations}
    return view


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply.") from error


class AlwaysJSON(DefaultContentNegotiation):
    """A download's `Accept: application/pdf` must not turn into a 406."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


def _handler(declared: Operation) -> Callable[..., HttpResponseBase]:
    gives = page_serializer(declared.gives) if declared.paged and declared.gives else declared.gives

    def handle(view: APIView, request: Request, **path: Any) -> HttpResponseBase:
        actor = cast(ActorRef, request.auth)
        access = None
        if declared.right:
            access = access_engagement(actor=actor, engagement_id=path.pop("engagement_id"), right=declared.right)
        with timezone.override(actor.responsible.time_zone), viewing_as(actor):
            body = _validated(declared.body, request.data) if declared.body else {}
            query = _validated(declared.query, request.query_params) if declared.query else {}
            result = declared.function(Call(request, actor, body, query, access), **path)
            if isinstance(result, HttpResponseBase):
                return result
            if declared.paged:
                result = page_of(request, result)
            return Response(gives(result, context={"request": request}).data if gives else None, status=declared.status)

    summary, _, description = (getdoc(declared.function) or "").partition("\n")
    parameters: list[Any] = [OpenApiParameter(name, str, OpenApiParameter.HEADER) for name in declared.headers]
    parameters += [shape for shape in (declared.query, PagingSerializer if declared.paged else None) if shape]
    is_file = gives is None and declared.status != 204
    success: dict[Any, Any] = {(declared.status, "*/*"): OpenApiTypes.BINARY} if is_file else {declared.status: gives}
    success |= {declared.also: gives} if declared.also else {}
    return extend_schema(
        operation_id=declared.function.__name__,
        summary=summary,
        description=description.strip(),
        tags=[declared.function.__module__.partition(".api")[0].split(".")[:2][-1]],
        parameters=parameters,
        request=declared.body,
        responses={**success, **dict.fromkeys(ERROR_STATUSES, ErrorSerializer)},
    )(handle)


def _validated(shape: Shape, data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    _refuse_long_lists(serializer, data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _refuse_long_lists(serializer: Serializer, data: Any) -> None:
    """DRF validates every item before it counts them."""
    for name, field in serializer.fields.items():
        items = data.get(name) if isinstance(data, dict) else None
        if isinstance(field, ListField) and isinstance(items, list) and len(items) > (field.max_length or len(items)):
            raise Invalid(f"{name}: There are {len(items):,}; the limit is {field.max_length:,}.")
