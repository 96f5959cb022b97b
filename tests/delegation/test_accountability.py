from django.db import connection
from django.test.utils import CaptureQueriesContext

from delegation.agents import events
from delegation.agents.models import Credential
from delegation.grants.actions import request_capability
from delegation.grants.decisions import give_grant
from delegation.grants.terms import Capability, Mode
from loomworks.record.models import Text
from loomworks.teams.decisions.membership import redesignate_member, remove_member
from tests.archive.erasing import erase_note
from tests.delegation.making import DOCUMENT_JOBS, agent_of, ok
from tests.delegation.test_importer import bring, export
from tests.support import acting, api_as, api_path, run_jobs, save, signed_in


def act_in_every_way(project, olga):
    save(project, olga, "The venue is Hall B.")
    ok(agent_of(project, olga).post(api_path(project, "/assertions"), {"content": "Doors open at six."}))
    ok(bring(api_as(olga), project, export(f"Fact {project.position}")))
    give_grant(actor=acting(olga), capability=Capability.DERIVE_MANIFESTATION, mode=Mode.PRE_AUTHORIZED)
    request_capability(actor=acting(olga), engagement=project, capability=Capability.DERIVE_MANIFESTATION, arguments={})
    run_jobs(*DOCUMENT_JOBS)


def test_every_event_says_who_on_whose_authority_and_through_which_door(project, olga, dana):
    act_in_every_way(project, olga)
    acts = ok(api_as(dana).get(api_path(project, "/events")))["results"]
    assert {(act["who"], act["on_authority"], act["channel"]) for act in acts} >= {
        ("Olga", "Their own", "page"),
        ("scout", "A credential issued by Olga", "api"),
        ("mem0", "None of ours; brought in by Olga", "api"),
        ("The Companion", "Olga's permission, given in advance", "page"),
        ("Organiser", "Work started by Olga", "worker"),
    }
    by_position = {act["position"]: act for act in acts}
    (scouts,) = (act for act in acts if act["who"] == "scout")
    assert by_position[scouts["authorised_at"]]["kind"] == events.ISSUED.name


def test_filters(project, olga, dana):
    act_in_every_way(project, olga)
    api = api_as(olga)

    def who(query):
        return {act["who"] for act in ok(api.get(api_path(project, f"/events?{query}")))["results"]}

    assert who("unsessioned=true") == {"mem0"}
    assert who("actor_kind=agent&channel=api") == {"mem0", "scout"}
    assert who(f"responsible={dana.id}") == {"Dana"}
    assert who(f"kind={events.ISSUED.name}&since=0001-01-01&until=9999-12-31") == {"Olga"}
    assert who("until=2001-01-01") == set()


def test_the_summary_counts_unsessioned_acts_and_verifies(project, olga):
    act_in_every_way(project, olga)
    api, client, page = api_as(olga), signed_in(olga), f"/projects/{project.id}/accountability"
    summary = ok(api.get(api_path(project, "/accountability")))
    assert (summary["unsessioned"], summary["verified"], summary["problem"]) == (1, True, None)
    assert "1 unsessioned act" in client.get(page).text
    assert summary["head_hash"] in client.get(f"{page}/verdict").text
    Text.objects.filter(body="Doors open at six.").update(body="Doors open at ten.")
    assert "its text was changed" in ok(api.get(api_path(project, "/accountability")))["problem"]
    assert "does not verify" in client.get(f"{page}/verdict").text


def test_more_events_cost_no_more_queries(project, olga):
    client, counts = signed_in(olga), []
    for _ in range(2):
        act_in_every_way(project, olga)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/projects/{project.id}/accountability").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_rows_name_the_member_the_role_the_agent_and_the_reason(project, olga, dana, carl):
    api, membership = api_as(olga), project.memberships.get(person=carl)
    agent_of(project, olga)
    ok(api.post(api_path(project, f"/credentials/{Credential.objects.get().id}/revoke")))
    redesignate_member(engagement=project, actor=acting(olga), membership_id=membership.id, designation="operator")
    remove_member(engagement=project, actor=acting(olga), membership_id=membership.id)
    erase_note(save(project, olga, "The gate code is 4471.")[0], olga, reason="A <b>client</b> asked.")
    acts = {(act["kind"], act["about"]) for act in ok(api_as(dana).get(api_path(project, "/events")))["results"]}
    assert acts >= {
        ("membership.started", "Carl, Contributor"),
        ("membership.redesignated", "Carl, from Contributor to Operator"),
        ("membership.ended", "Carl, Operator"),
        ("credential.issued", "scout"),
        ("credential.revoked", "scout"),
        ("record.erased", "Note #1. Reason: A <b>client</b> asked."),
    }
    assert "Reason: A &lt;b&gt;client" in signed_in(dana).get(f"/projects/{project.id}/accountability").text
