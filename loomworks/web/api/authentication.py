from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from loomworks.accounts.actors import ActorRef, Channel
from loomworks.accounts.models import Person
from loomworks.accounts.tokens import authenticate_token
from loomworks.ratelimits import check_rate


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Person, ActorRef] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        actor = authenticate_token(token.strip(), Channel.API)
        if actor is None:
            raise AuthenticationFailed("This token is unknown, expired or revoked.")
        check_rate(actor.kind, actor.id)
        return actor.responsible, actor

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
