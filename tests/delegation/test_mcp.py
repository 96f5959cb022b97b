import pytest
from django.test import Client

from delegation.agents.mcp.tools import PROPOSING_TOOLS, READING_TOOLS
from loomworks.accounts.actors import Channel
from loomworks.record.models import Event
from loomworks.teams.creation import create_engagement
from rooms.memory.decisions import commit_note, discard_note
from rooms.memory.models import AssertionVersion, State
from tests.delegation.making import agent_of, artifact, assert_whole, ok, snapshot
from tests.support import Api, acting, api_as, hold, save

ACCEPT = {"Accept": "application/json, text/event-stream"}


def post(client, method="tools/list", headers=None, **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return client.post("/mcp", body, "application/json", headers=ACCEPT | (headers or {}))


@pytest.fixture
def agent(project, olga):
    return agent_of(project, olga)


@pytest.fixture
def call(agent):
    """A tool's result, or the text of its refusal."""

    def call(name, **arguments):
        result = ok(post(agent, "tools/call", name=name, arguments=arguments))["result"]
        return result["content"][0]["text"] if result.get("isError") else result["structuredContent"]

    return call


def decide(decision, person):
    version = AssertionVersion.objects.get(status__state=State.HELD)
    decision(
        engagement=version.engagement, actor=acting(person), assertion_id=version.assertion_id, version=version.number
    )


def test_the_tools_are_described_and_none_lets_a_client_choose_its_access(agent):
    tools = ok(post(agent))["result"]["tools"]
    assert [tool["name"] for tool in tools] == [tool.__name__ for tool in (*READING_TOOLS, *PROPOSING_TOOLS)]
    assert all(tool["description"] and "access" not in tool["inputSchema"].get("properties", {}) for tool in tools)


def test_the_door_checks_the_token_the_origin_the_host_and_the_rate(agent, olga, settings):
    assert [post(client).status_code for client in (Client(), Api("lwa_unknown"), api_as(olga))] == [401, 401, 403]
    assert post(agent, headers={"Origin": "https://other.example"}).status_code == 403
    assert post(agent, headers={"Host": "other.example"}).status_code == 400
    assert agent.get("/mcp").status_code == 405
    assert agent.post("/mcp", "{", headers=ACCEPT).status_code == 400
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS_PER_MINUTE = True, {"agent": 0}
    assert post(agent).status_code == 429


def test_a_proposal_is_held_says_so_and_is_found_only_once_saved(call, project, olga):
    proposal = call("propose_note", content="Boiler serial is K-7731", state="committed")
    assert proposal["note"]["state"] == "held" and "not saved" in proposal["message"]
    assert Event.objects.get(subject_id=proposal["note"]["id"]).channel == Channel.MCP
    assert call("search", query="boiler serial")["notes"] == []
    decide(commit_note, olga)
    assert [note["number"] for note in call("search", query="boiler serial")["notes"]] == [1]
    answer = call("ask", question="What is the boiler serial?")
    assert "K-7731" in answer["answer"] and [note["number"] for note in answer["sources"]] == [1]
    assert not call("ask", question="And for K-7732?", earlier=[{"question": "What is K-7731?"}])["answered"]
    assert call(
        "ask", question="And for 7731?", earlier=[{"question": "What is K-7732?", "answer_id": answer["answer_id"]}]
    )["answered"]
    assert_whole(project)


def test_an_exact_repeat_returns_the_existing_note_dismissed_or_not(call, olga):
    first = call("propose_note", content="Launch is in June")
    assert call("propose_note", content=" Launch is in June\n")["note"] == first["note"]
    decide(discard_note, olga)
    repeat = call("propose_note", content="Launch is in June")
    assert (repeat["created"], repeat["note"]["id"], repeat["note"]["state"]) == (
        False,
        first["note"]["id"],
        "dismissed",
    )
    assert AssertionVersion.objects.count() == 1
    listed = call("list_my_proposals")["proposals"]
    assert [(each["state"], each["decided_by"]) for each in listed] == [("dismissed", "Olga")]


def test_a_correction_leaves_the_saved_note_standing(call, project, olga):
    save(project, olga, "Launch is in March")
    correction = call("propose_correction", number=1, version=1, content="Launch is in June")
    assert (correction["note"]["version"], correction["note"]["state"]) == (2, "held")
    read = call("read_note", number=1)
    assert (read["note"]["content"], [each["state"] for each in read["history"]]) == (
        "Launch is in March",
        ["saved", "held"],
    )
    decide(discard_note, olga)
    assert not call("propose_correction", number=1, version=1, content="Launch is in June")["created"]


def test_a_correction_never_replaces_a_persons_held_version(call, project, olga):
    hold(project, olga, "Launch is in March")
    assert "waiting for a person" in call("propose_correction", number=1, version=1, content="Launch is in June")


def test_refusals_name_their_cause(call, olga, settings):
    save(create_engagement(name="Elsewhere", actor=acting(olga)), olga, "A secret")
    assert "no such note" in call("read_note", number=1)
    assert "NUL" in call("propose_note", content="a\x00b")
    assert "empty" in call("propose_note", content=" ")
    assert "number" in call("read_note", number=10**30)
    settings.AGENT_HELD_NOTE_CAP = 0
    assert "must decide on some first" in call("propose_note", content="One more")


def test_the_snapshot_and_the_artifacts(call, agent, project, olga):
    assert "no snapshot" in call("read_latest_snapshot")
    save(project, olga, "The venue is Hall B.", "Doors open at six.")
    snapshot(project, olga)
    first = call("read_latest_snapshot", limit=1)
    rest = call("read_latest_snapshot", offset=first["next_offset"])
    numbers = [note["number"] for part in (first, rest) for group in part["groups"] for note in group["notes"]]
    assert (sorted(numbers), rest["next_offset"], first["out_of_date"]) == ([1, 2], None, False)
    made = artifact(project, olga)
    (listed,) = call("list_artifacts")["artifacts"]
    assert listed["id"] == made["id"]
    assert b"Hall B" in agent.get(listed["downloads"]["md"]).getvalue()
