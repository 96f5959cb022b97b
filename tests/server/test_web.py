import json
import logging

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import OperationalError
from django.test import Client
from django.urls import reverse

from loomworks.accounts.models import PersonalToken
from loomworks.engagements.models import ProjectRow
from loomworks.web.doors.jobs import api as jobs_api
from loomworks.web.logs import JsonFormatter
from loomworks.web.middleware import client_address
from tests.support import Api, api_as, api_path, save, signed_in

OUR_PACKAGES = ("loomworks", "rooms", "delegation", "companion")


@pytest.fixture
def staff(otto):
    otto.is_staff = otto.is_superuser = True
    otto.save()
    return otto


def test_pages_allow_no_inline_script_and_posts_need_a_csrf_token(project, olga):
    client = Client(enforce_csrf_checks=True)
    client.force_login(olga, backend="django.contrib.auth.backends.ModelBackend")
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "script-src 'self';" in policy and "unsafe" not in policy
    assert client.post(reverse("archive:erase_project", args=[project.id])).status_code == 403


def test_the_api_takes_no_session_cookie(project, olga):
    assert signed_in(olga).get(api_path(project, "/assertions")).status_code == 401


def test_a_token_is_stored_hashed_and_an_unknown_one_is_refused(olga):
    client = api_as(olga)
    token = client.defaults["HTTP_AUTHORIZATION"].split()[1]
    assert token not in str(list(PersonalToken.objects.values()))
    assert client.get("/api/v1/me").status_code == 200
    assert [Api(bad).get("/api/v1/me").status_code for bad in (token + "x", "", "other_x")] == [401] * 3


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe", b"[" * 100_000, b"[]", b"null", b'{"content": NaN}'], ids=range(6))
def test_malformed_json_is_a_clear_400(project, olga, body):
    response = api_as(olga).post(api_path(project, "/assertions"), body)
    assert response.status_code == 400 and set(response.json()) == {"code", "detail"}


def test_an_unknown_route_or_method_answers_in_json(olga):
    assert api_as(olga).get("/api/v1/nothing").json()["code"] == "not_found"
    assert api_as(olga).delete("/api/v1/me").json()["code"] == "method_not_allowed"


def test_a_nul_in_a_query_is_refused_by_name(project, olga):
    response = signed_in(olga).get("/projects?text=a%00b")
    assert response.status_code == 400 and "NUL" in response.text


def test_a_database_outage_is_a_503_that_says_so(project, olga, monkeypatch):
    def down():
        raise OperationalError

    monkeypatch.setattr(jobs_api, "visible_jobs", down)
    response = api_as(olga).get(api_path(project, "/jobs"))
    assert (response.status_code, response.json()["code"]) == (503, "database_unavailable")


def test_the_rate_limit_stops_one_person_and_not_another(olga, otto, settings, monkeypatch):
    monkeypatch.setattr("loomworks.ratelimits.time", type("Clock", (), {"time": lambda: 0}))
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS_PER_MINUTE = True, {"person": 2}
    client = api_as(olga)
    assert [client.get("/api/v1/me").status_code for _ in range(3)] == [200, 200, 429]
    assert api_as(otto).get("/api/v1/me").status_code == 200


def test_logs_carry_the_request_id_and_neither_text_nor_tokens(project, olga, monkeypatch, caplog):
    def crash():
        raise ValueError("the gate code is 4471")

    monkeypatch.setattr(jobs_api, "visible_jobs", crash)
    caplog.handler.setFormatter(JsonFormatter())
    client = api_as(olga)
    client.raise_request_exception = False
    with caplog.at_level(logging.INFO, "loomworks"):
        client.get(api_path(project, "/search?q=gate+code"))
        response = client.get(api_path(project, "/jobs"))
    lines = [json.loads(line) for line in caplog.text.splitlines()]
    assert [line.get("error") for line in lines if line["request_id"] == response["X-Request-ID"]] == [
        "ValueError",
        None,
    ]
    assert response["X-Request-ID"] in response.json()["detail"]
    assert "gate" not in caplog.text.replace("gateway", "") and "lwp_" not in caplog.text


def test_only_staff_see_the_status_and_it_notices_a_missing_worker(olga, staff):
    assert signed_in(olga).get("/status").status_code == 403
    assert "Needs attention" in signed_in(staff).get("/status").text
    parts = {part["name"]: part["is_well"] for part in api_as(staff).get("/api/v1/status").json()["results"]}
    assert parts["Database"] and parts["Broker"] and parts["File store"] and not parts["Workers"]


def test_every_model_is_in_the_admin_and_no_project_row_can_be_changed_there(project, olga, staff, rf):
    save(olga.space, olga, "I parked on level 8.")
    client, request = signed_in(staff), rf.get("/")
    request.user = staff
    for model in apps.get_models():
        if not model.__module__.startswith(OUR_PACKAGES):
            continue
        page = admin.site.get_model_admin(model)
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for query in ("", "?q=level"):
            response = client.get(listing + query)
            assert response.status_code == 200 and "level 8" not in response.text, model
        if issubclass(model, ProjectRow):
            may = (page.has_add_permission, page.has_change_permission, page.has_delete_permission)
            assert not any(check(request) for check in may), model


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.7")])
def test_a_forwarded_address_is_believed_only_as_far_as_our_proxies_reach(rf, settings, proxies, address):
    settings.PROXIES = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.7"})) == address
