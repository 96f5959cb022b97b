"""Every route in the URL table, tried as everybody. A new route is tested without being listed."""

import re
from dataclasses import dataclass
from uuid import uuid4

import pytest
from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.record.access import Right
from loomworks.teams.creation import create_engagement, create_person, start_membership
from loomworks.web.errors import JSON_PREFIXES
from tests.delegation.making import agent_of, live_in
from tests.delegation.rights import right_for
from tests.support import acting, api_as, signed_in

# Stated here, and not read from the code under test.
MEMBER_RIGHTS = {
    "domain expert": {Right.READ, Right.ADD},
    "contributor": {Right.READ, Right.ADD, Right.WORK, Right.DECIDE},
    "operator": set(Right),
    "non-deciding token": {Right.READ, Right.ADD, Right.WORK},
    "agent": {Right.READ, Right.ADD},
}
STRANGERS = ("outsider", "ended member")
TOKEN_ONLY = ("non-deciding token", "agent")
# Any other route must turn a stranger away.
PUBLIC = re.compile(
    r"healthz|api/schema|api/docs|sign-in|sign-up|reset|(welcome|join|reset|shared|unsubscribe|calendar)/.*"
)
OPEN_TO_AGENTS = re.compile(r"mcp|operator/(converse|classify)|api/v1/render-(formats|specialists)")
PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
SAMPLES = {"uuid": uuid4(), "int": 1}


@dataclass(frozen=True)
class Route:
    pattern: str
    rights: dict | None

    @property
    def in_project(self):
        return "<uuid:engagement_id>" in self.pattern

    @property
    def takes_token(self):
        return f"/{self.pattern}".startswith(JSON_PREFIXES)

    @property
    def methods(self):
        return [method for method in self.rights or ("GET", "POST") if method != "HEAD"]

    def path(self, project, ids):
        """With the real id of each thing that `ids` has, and a made-up one for the rest."""
        known = {"engagement_id": project.id, "form": "md", **ids}
        return "/" + PARAMETER.sub(lambda part: str(known.get(part[2], SAMPLES.get(part[1], "x"))), self.pattern)

    def names_one_of(self, ids):
        return any(name in ids for _, name in PARAMETER.findall(self.pattern))


def walk(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if not isinstance(entry, URLResolver):
            yield Route(prefix + str(entry.pattern), getattr(entry.callback, "required_rights", None))
        elif entry.app_name != "admin":
            yield from walk(entry, prefix + str(entry.pattern))


ROUTES = [route for route in walk(get_resolver()) if not PUBLIC.fullmatch(route.pattern)]


@pytest.fixture
def ids(project, olga, callers):
    return live_in(project, olga)


@pytest.fixture
def callers(project, olga, carl, dana, otto):
    """Role -> its clients for pages and for the API."""
    former = create_person(username="edna")
    with transaction.atomic():
        start_membership(engagement=project, person=former, designation=Designation.OPERATOR, actor=acting(former))
    Membership.objects.filter(person=former, engagement=project).update(ended_at=timezone.now())
    otto.is_staff = otto.is_superuser = True  # Staff status gives no right inside a room.
    otto.save()
    people = {"outsider": otto, "ended member": former, "domain expert": dana, "contributor": carl, "operator": olga}
    clients = {role: (signed_in(person), api_as(person)) for role, person in people.items()}
    clients["anonymous"] = (Client(),) * 2
    clients["non-deciding token"] = (api_as(olga, can_decide=False),) * 2
    clients["agent"] = (agent_of(project, olga),) * 2
    return clients


def recorded():
    return Engagement.objects.aggregate(n=Sum("position"))


def attempt(client, method, path, is_json, before):
    """The response, and whether any record grew since `before`. Nothing is kept."""
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    with transaction.atomic():
        body = ("{}", "application/json") if is_json and method != "GET" else ()
        response = client.generic(method, path, *body)
        wrote = method != "GET" and recorded() != before
        transaction.set_rollback(True)
    client.cookies.load(cookies)
    return response, wrote


def outcome(response):
    if response.status_code == 302 and reverse(settings.LOGIN_URL) + "?next" in response["Location"]:
        return "sign in"
    if response.status_code == 404 and "no such project" in response.text:
        return "no such project"
    return {401: "sign in", 403: "forbidden"}.get(
        response.status_code, "crash" if response.status_code >= 500 else "let in"
    )


def expected(route, method, role):
    """The outcomes that are right. "let in" includes a complaint about the empty body or a made-up id."""
    if role == "anonymous" or (role in TOKEN_ONLY and not route.takes_token):
        return {"sign in"}
    if not route.in_project:
        return {"let in", "forbidden"}
    if role in STRANGERS:
        return {"no such project"}
    if right_for(method, route.pattern) not in MEMBER_RIGHTS[role]:
        return {"forbidden"}
    # A route may ask more than it declares: only a person may import, and a Domain Expert retries only their own work.
    return {"let in"} if role in ("contributor", "operator") else {"let in", "forbidden"}


def attempts(clients, routes, project, ids):
    before = recorded()
    for route in routes:
        client = clients[route.takes_token]
        client.raise_request_exception = False
        for method in route.methods:
            response, wrote = attempt(client, method, route.path(project, ids), route.takes_token, before)
            if response.status_code != 405:
                yield route, method, response, wrote


@pytest.mark.slow
def test_every_route_as_everybody(project, callers, ids, monkeypatch):
    # Anybody may ask for the example, and drafting its handbook each time says nothing about rights.
    monkeypatch.setattr("rooms.example.decisions._await_draft", lambda shape: None)
    assert set(callers) == {"anonymous", *STRANGERS, *MEMBER_RIGHTS}
    faults = []
    for role, clients in callers.items():
        for route, method, response, wrote in attempts(clients, ROUTES, project, ids):
            found = outcome(response)
            leaked = response.status_code < 300 and not may_succeed(route, role, ids)
            if found not in expected(route, method, role) or leaked or (wrote and found != "let in"):
                faults.append(f"{role}: {method} {route.pattern}: {response.status_code} ({found}), wrote={wrote}")
    assert not faults, "\n".join(faults)


def may_succeed(route, role, ids):
    """Outside a project's path, no decorator stands guard, so success itself is checked."""
    if route.in_project:
        return True
    if role == "agent":
        return OPEN_TO_AGENTS.fullmatch(route.pattern)
    return not (role in STRANGERS and route.names_one_of(ids))


@pytest.mark.slow
def test_through_ones_own_project_anothers_things_look_like_missing_ones(otto, callers, ids):
    own = create_engagement(name="Otto's", actor=acting(otto))
    routes = [route for route in ROUTES if route.in_project and route.names_one_of(ids)]
    assert len(routes) > 50
    real, made_up = (attempts(callers["outsider"], routes, own, known) for known in (ids, {}))
    faults = [
        f"{method} {route.pattern}: {response.status_code}, wrote={wrote}"
        for (route, method, response, wrote), (_, _, missing, _) in zip(real, made_up, strict=True)
        if wrote or (response.status_code, len(response.getvalue())) != (missing.status_code, len(missing.getvalue()))
    ]
    assert not faults, "\n".join(faults)


def test_every_project_route_declares_the_right_that_it_must():
    in_project = [route for route in ROUTES if route.in_project]
    assert len(in_project) > 50
    wrong = [
        f"{method} {route.pattern} must take {right_for(method, route.pattern)}"
        for route in in_project
        for method in route.methods
        if (route.rights or {}).get(method) != right_for(method, route.pattern)
    ]
    assert not wrong, "\n".join(wrong)


def test_the_admin_is_for_staff(callers):
    for role, (client, _) in callers.items():
        assert (client.get("/admin/").status_code == 200) == (role == "outsider")
