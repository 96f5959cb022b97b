"""A model on one's own server. The faults here are those that llama.cpp and a small model really gave."""

from itertools import count
from types import SimpleNamespace
from typing import Literal

import httpx2
import pytest
from pydantic import BaseModel

from loomworks.inference.comparison import Excerpt
from loomworks.inference.comparison.statements import Cited, Fault, check_statements
from loomworks.inference.gateway import calls, client
from loomworks.inference.gateway.calls import FailureKind, ModelFailure, ask_model
from loomworks.server.status import parts_for
from rooms.considerations.actions import open_consideration
from rooms.considerations.summaries import summary_of
from rooms.shaping.models import Block
from tests.delegation.making import draft, ok, snapshot
from tests.support import acting, api_as, api_path, hold, run_jobs, save

STALLS, GATES = "The fair has 40 stalls.", "The gates open at noon."


class Item(BaseModel):
    colour: Literal["red", "green"]
    notes: list[int]


class Items(BaseModel):
    items: list[Item]


@pytest.fixture
def own_model(fake_model, settings):
    settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = "", "http://127.0.0.1:8080"
    settings.WRITE_MODEL = "small"
    return fake_model


@pytest.fixture
def ask(olga):
    def asking(purpose="answer", **more):
        try:
            return ask_model(person=olga, purpose=purpose, system="Pick.", prompt="Which?", schema=Items, **more)
        except ModelFailure as failure:
            return failure.kind

    return asking


def test_it_needs_no_key_and_is_told_the_form(own_model, ask, settings):
    settings.MODEL_PATIENCE = 3
    own_model.reply({"items": []})
    assert (ask().model, own_model.timeouts) == ("small", [3 * calls.WEB_TIMEOUT])
    assert own_model.prompts[0].endswith('[{"colour": string, "notes": [integer]}]}\ncolour is one of: red, green.')


def test_an_address_alone_sends_nothing(own_model, ask, settings):
    settings.WRITE_MODEL = "claude-sonnet-5-5"
    assert (ask(), own_model.requests) == (FailureKind.NO_KEY, [])


def test_it_judges_only_once_it_is_trusted(own_model, ask, settings):
    assert (ask("conflicts", role="classify"), own_model.requests) == (FailureKind.NOT_TRUSTED, [])
    settings.TRUST_MODEL = True
    own_model.reply({"items": []})
    assert ask("conflicts", role="classify").model == "small"


def test_until_then_chat_checks_and_readings_do_without_it(own_model, project, olga):
    api = api_as(olga)
    save(project, olga, STALLS)
    hold(project, olga, "We decided that the fair will have 55 stalls.")
    run_jobs("check_conflicts")
    ok(api.post(api_path(project, "/checks"), {"text": "The fair has 55 stalls."}))
    reply = ok(api.post("/operator/converse", {"message": "Hello there, you!", "engagement_id": str(project.id)}))
    assert own_model.requests == [] and "model" not in reply["companion_message"]


@pytest.mark.parametrize(
    ("status", "name", "message", "kind"),
    [
        (400, "exceed_context_size_error", "request (5018 tokens) exceeds the available context size", "too_long"),
        (400, "invalid_request_error", "prompt is too long: 300000 tokens > 200000 maximum", "too_long"),
        (404, "not_found_error", "File Not Found", "wrong_address"),
        (404, "not_found_error", "model 'small' not found", "unknown_model"),
        (503, "unavailable_error", "Loading model", "overloaded"),
    ],
)
def test_its_refusals_are_named_and_reach_the_status(own_model, ask, olga, status, name, message, kind):
    own_model.respond_with(httpx2.Response(status, json={"error": {"code": status, "type": name, "message": message}}))
    assert ask() == kind
    olga.is_staff = True
    part = next(part for part in parts_for(olga) if part.name == "Language model")
    assert not part.is_well and message in part.detail


def test_a_reply_that_never_ends_is_given_up(own_model, ask, monkeypatch):
    minutes = count(0, 200)
    monkeypatch.setattr(calls, "in_worker", lambda: True)
    monkeypatch.setattr(client, "time", SimpleNamespace(monotonic=lambda: next(minutes)))
    own_model.reply({"items": []})
    assert ask() == FailureKind.TIMEOUT


def test_a_quotation_must_be_about_its_statement():
    notes = [Excerpt(f"{STALLS} {GATES}")]
    faults = check_statements([Cited(STALLS, GATES, notes), Cited(STALLS, "40 stalls", notes)])
    assert faults == [Fault.BESIDE_THE_POINT, None]


@pytest.mark.parametrize(("said", "mode"), [(STALLS, "written"), (GATES, "quoted")])
def test_it_may_reword_the_answer_but_not_choose_another(own_model, project, olga, said, mode):
    save(project, olga, f"{GATES} {STALLS}")
    own_model.always({"statements": [{"text": said, "notes": [1], "quotation": said}]})
    answer = ok(api_as(olga).post(api_path(project, "/answers"), {"question": "How many stalls does the fair have?"}))
    assert (answer["mode"], len(own_model.requests)) == (mode, 1)


def test_a_name_alone_is_no_summary(own_model, project, olga, settings):
    settings.TRUST_MODEL = True
    own_model.reply({"summary": "Indoors"})
    asked = open_consideration(engagement=project, actor=acting(olga), question="Indoors?")
    assert summary_of(consideration=asked, comments=[], person=olga) == ("Indoors?\nNobody has commented.", False)
    assert len(own_model.requests) == 1


def test_a_snapshot_has_none_of_its_unchecked_words(own_model, project, olga):
    save(project, olga, STALLS, GATES)
    own_model.always({"groups": [{"label": "Fair", "rationale": "The fair was cancelled.", "notes": [1, 2]}]})
    made = api_as(olga).get(api_path(project, f"/manifestations/{snapshot(project, olga)['id']}"))
    assert own_model.requests and "cancelled" not in made.text


def test_a_draft_keeps_what_it_left_out(own_model, project, olga):
    save(project, olga, STALLS, GATES)
    snapshot(project, olga)
    statements = [{"text": STALLS, "notes": [1], "quotation": STALLS}]
    own_model.always({"sections": [{"section": n, "question": "", "statements": statements} for n in range(1, 9)]})
    made = draft(project, olga, "one_pager")
    assert made["method"] == "model" and Block.objects.filter(shape=made["id"], text__contains=GATES).exists()
