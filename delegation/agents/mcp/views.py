"""The MCP endpoint. Django has checked the Host; this checks the Origin and the token."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from loomworks.accounts.actors import ActorKind, Channel
from loomworks.accounts.tokens import authenticate_token
from loomworks.errors import Forbidden, RateLimited
from loomworks.ratelimits import check_rate


@csrf_exempt
@login_not_required
@require_POST
def endpoint(request: HttpRequest) -> HttpResponse:
    own_origins = (f"{request.scheme}://{request.get_host()}", settings.PUBLIC_URL)
    if (origin := request.headers.get("Origin")) and origin not in own_origins:
        raise Forbidden("Pages from other sites may not call this server.", code="bad_origin")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    actor = authenticate_token(token.strip(), Channel.MCP) if scheme.lower() == "bearer" else None
    if actor is None:
        detail = (
            "Send an agent's token as “Authorization: Bearer TOKEN”. This one is missing, unknown, expired or revoked."
        )
        return JsonResponse(
            {"code": "not_authenticated", "detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"}
        )
    if actor.kind != ActorKind.AGENT:
        raise Forbidden("This is a person's token. MCP takes an agent's, which an Operator issues under Agents.")
    try:
        check_rate(actor.kind, actor.id)
    except RateLimited as refusal:
        return JsonResponse({"code": refusal.code, "detail": refusal.detail}, status=429, headers={"Retry-After": "60"})

    # The SDK takes about a second to load, and most processes never need it.
    from delegation.agents.mcp.server import answer  # noqa: PLC0415

    return answer(request, actor)
