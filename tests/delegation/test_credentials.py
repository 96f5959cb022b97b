from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from delegation.agents import events
from delegation.agents.models import Credential, CredentialSecret
from loomworks.accounts.tokens import token_digest
from loomworks.engagements.models import Designation, Membership
from loomworks.record.models import ERASED_MARK, AgentSession, Event
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement
from rooms.memory.models import AssertionVersion, State
from tests.archive.erasing import erase_project
from tests.delegation.making import agent_of, assert_whole, ok, token_for
from tests.support import Api, acting, api_as, api_path, signed_in

NOTE = {"content": "The caterer needs numbers."}


def test_a_token_is_shown_once_and_stored_hashed(project, olga):
    api = api_as(olga)
    token = ok(api.post(api_path(project, "/credentials"), {"name": "scout"}))["token"]
    assert CredentialSecret.objects.get().digest == token_digest(token) != token
    listed = api.get(api_path(project, "/credentials"))
    assert ok(listed)["results"][0]["state"] == "active"
    assert token not in listed.text + "".join(Event.objects.values_list("body", flat=True))


def test_the_page_issues_and_revokes(project, olga):
    client, path = signed_in(olga), f"/projects/{project.id}/agents"
    issued = client.post(path, {"name": "<b>scout</b>", "days": 7})
    token = issued.context["token"]
    assert token in issued.text and "no-store" in issued["Cache-Control"] and "<b>scout" not in issued.text
    assert token not in client.get(path).text
    assert Api(token).get(api_path(project, "/jobs")).status_code == 200
    client.post(f"{path}/{Credential.objects.get().id}/revoke")
    assert Api(token).get(api_path(project, "/jobs")).status_code == 401


def test_the_chain_from_act_to_person_has_no_gap(project, olga):
    agent = agent_of(project, olga)
    note = ok(agent.post(api_path(project, "/assertions"), NOTE))
    ok(agent.get(api_path(project, "/assertions")))
    act = Event.objects.get(subject_id=note["id"])
    session = AgentSession.objects.get(basis=AgentSession.Basis.CREDENTIAL)
    credential = Credential.objects.get(id=session.basis_id)
    assert (act.session_id, act.responsible, credential.issued_by) == (session.id, olga, olga)
    assert session.authorised_by.kind == events.ISSUED.name
    assert_whole(project)


def test_an_ended_session_is_followed_by_a_new_one(project, olga):
    agent = agent_of(project, olga)
    ok(agent.get(api_path(project, "/jobs")))
    AgentSession.objects.update(expires_at=timezone.now())
    ok(agent.get(api_path(project, "/jobs")))
    assert AgentSession.objects.filter(basis=AgentSession.Basis.CREDENTIAL).count() == 2


def test_extra_fields_cannot_choose_the_project_the_author_or_the_state(project, olga, carl):
    other = create_engagement(name="Elsewhere", actor=acting(olga))
    forged = {"engagement": other.id, "engagement_id": other.id, "author_kind": "person", "author": carl.id}
    ok(agent_of(project, olga).post(api_path(project, "/assertions"), NOTE | forged | {"state": "committed"}))
    version = AssertionVersion.objects.get()
    assert (version.engagement, version.state, version.author_agent.name) == (project, State.HELD, "scout")


LAPSES = {
    "revoked": lambda: Credential.objects.update(revoked_at=timezone.now()),
    "expired": lambda: Credential.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
    "issuer left": lambda: Membership.objects.update(ended_at=timezone.now()),
    "issuer demoted": lambda: Membership.objects.update(designation=Designation.CONTRIBUTOR),
}


@pytest.mark.parametrize("lapse", LAPSES.values(), ids=LAPSES)
def test_a_lapsed_token_is_refused_even_in_mid_session(project, olga, lapse):
    agent = agent_of(project, olga)
    ok(agent.get(api_path(project, "/jobs")))
    lapse()
    assert agent.post(api_path(project, "/assertions"), NOTE).status_code == 401
    assert not AssertionVersion.objects.exists()


def test_a_token_reaches_no_other_project_nor_its_issuers_space(project, olga):
    agent = agent_of(project, olga)
    for elsewhere in (create_engagement(name="Elsewhere", actor=acting(olga)), olga.space):
        assert agent.get(api_path(elsewhere, "/jobs")).status_code == 404
    assert api_as(olga).post(api_path(olga.space, "/credentials"), {"name": "scout"}).status_code == 403


def test_revoking_twice_is_one_event(project, olga):
    token_for(project, olga)
    path = api_path(project, f"/credentials/{Credential.objects.get().id}/revoke")
    assert [ok(api_as(olga).post(path))["state"] for _ in range(2)] == ["revoked"] * 2
    assert Event.objects.filter(kind=events.REVOKED.name).count() == 1
    assert_whole(project)


def test_an_agent_has_a_rate_limit_and_a_cap_on_held_notes(project, olga, settings):
    agent, path = agent_of(project, olga), api_path(project, "/assertions")
    settings.AGENT_HELD_NOTE_CAP = 1
    ok(agent.post(path, NOTE))
    assert agent.post(path, {"content": "Another."}).json()["code"] == "held_cap"
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS_PER_MINUTE = True, {"agent": 0}
    assert agent.get(path).status_code == 429


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Credential.objects.update(expires_at=timezone.now() + timedelta(days=9000)),
        lambda: AgentSession.objects.update(basis_id=uuid4()),
    ],
    ids=["expiry", "session"],
)
def test_verify_notices_tampering(project, olga, tamper):
    ok(agent_of(project, olga).get(api_path(project, "/jobs")))
    tamper()
    assert not verify_engagement(project).is_whole


def test_erasing_the_project_takes_the_names_and_the_tokens(project, olga):
    agent = agent_of(project, olga)
    erase_project(project, olga)
    assert str(Credential.objects.get()) == ERASED_MARK
    assert agent.get(api_path(project, "/jobs")).status_code == 401
