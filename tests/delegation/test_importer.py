import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from delegation.agents import importer
from loomworks.accounts.actors import UNSESSIONED_ACTION_ID
from loomworks.record.models import AgentSession, Event
from rooms.memory.actions import BATCH_LIMIT, NOTE_LIMIT
from rooms.memory.models import AssertionVersion, State
from tests.delegation.making import agent_of, assert_whole, ok
from tests.support import acting, api_as, api_path, signed_in


def export(*memories):
    rows = [each if isinstance(each, dict) else {"memory": each} for each in memories]
    return SimpleUploadedFile("export.json", json.dumps({"results": rows}).encode())


def bring(api, project, file):
    return api.post(api_path(project, "/imports"), {"file": file}, MULTIPART_CONTENT)


def test_memories_are_held_as_unsessioned_acts_that_the_importer_answers_for(project, dana):
    reply = ok(bring(api_as(dana), project, export("Likes tea", {"memory": "Books trains", "agent_id": "trips"})))
    assert (reply["format"], reply["held"]) == ("mem0", 2)
    assert {(each.state, each.author_name) for each in AssertionVersion.objects.all()} == {
        (State.HELD, "mem0, for Dana"),
        (State.HELD, "trips (mem0), for Dana"),
    }
    assert Event.objects.filter(session_id=UNSESSIONED_ACTION_ID, responsible=dana).count() == 2
    assert not AgentSession.objects.filter(id=UNSESSIONED_ACTION_ID).exists()
    assert_whole(project)


def test_a_newer_export_adds_only_what_is_new(project, olga):
    api, tea = api_as(olga), {"memory": "Likes tea", "user_id": "ana"}
    ok(bring(api, project, export(tea)))
    reply = ok(bring(api, project, export(tea, tea | {"user_id": "ben"})))
    assert (reply["held"], reply["repeats"]) == (1, 1)
    assert ok(bring(api, project, export(tea)))["held"] == 0


def test_an_import_may_pass_a_batch_and_an_agents_cap(project, olga, settings):
    settings.AGENT_HELD_NOTE_CAP = 1
    facts = [f"Fact {number}" for number in range(BATCH_LIMIT + 1)]
    assert ok(bring(api_as(olga), project, export(*facts)))["held"] == len(facts)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"id": 2}, "Memory 2 has no text"),
        ("a\x00b", "Memory 2 contains a NUL"),
        ("x" * (NOTE_LIMIT + 1), "Memory 2 has"),
        ({"memory": "b", "agent_id": "\ud800"}, "surrogate"),
    ],
    ids=["no text", "NUL", "too long", "bad name"],
)
def test_one_bad_memory_refuses_the_file_by_name(project, olga, bad, cause):
    refusal = bring(api_as(olga), project, export("Fine", bad))
    assert refusal.status_code == 400 and cause in refusal.json()["detail"]
    assert not AssertionVersion.objects.exists()


@pytest.mark.parametrize("limit", ["MOST_MEMORIES", "MOST_BYTES"])
def test_the_limits(project, olga, monkeypatch, limit):
    monkeypatch.setattr(importer, limit, 1)
    assert bring(api_as(olga), project, export("One", "Two")).status_code == 413


def test_an_agent_cannot_shed_its_session_by_importing(project, olga):
    assert bring(agent_of(project, olga), project, export("Fine")).status_code == 403


def test_the_page_reports_both_outcomes(project, olga):
    client, path = signed_in(olga), f"/projects/{project.id}/import-memory"
    graph = b'{"type":"entity","name":"Ana","entityType":"person","observations":["Leads design"]}\n'
    assert "Line 2 is not valid JSON" in client.post(path, {"file": SimpleUploadedFile("m.jsonl", graph + b"{")}).text
    assert "1 note held" in client.post(path, {"file": SimpleUploadedFile("m.jsonl", graph)}).text


@pytest.mark.parametrize(
    ("memories", "paging", "warning"),
    [
        (2, {"count": 250, "next": "page-2"}, "2 of 250"),
        (2, {"next": "page-2"}, "a next page"),
        (20, {}, "top_k"),
        (20, {"count": 20, "next": None}, ""),
    ],
)
def test_a_partial_mem0_export_is_named_as_partial(project, olga, memories, paging, warning):
    export = {"results": [{"memory": f"Stall {n} is let."} for n in range(memories)], **paging}
    file = SimpleUploadedFile("mem0.json", json.dumps(export).encode())
    imported = importer.import_memories(engagement=project, actor=acting(olga), file=file)
    assert imported.held == memories
    assert warning in imported.warning and bool(warning) == bool(imported.warning)


def test_nobody_sees_part_of_an_import_and_a_killed_one_is_finished_by_trying_again(project, olga, monkeypatch):
    memories, api = [f"Crate {n} holds lamps." for n in range(6)], api_as(olga)

    def killed_after_a_batch(items):
        yield items[:4]
        raise SystemExit

    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr("delegation.agents.importer.paced", killed_after_a_batch)
        bring(api, project, export(*memories))
    assert ok(api.get(api_path(project, "/assertions?state=held")))["count"] == 0
    assert_whole(project)
    assert ok(bring(api, project, export(*memories)))["held"] == 6
    held = ok(api.get(api_path(project, "/assertions?state=held")))["results"]
    assert sorted((each["display_number"], each["content"]) for each in held) == list(enumerate(memories, 1))
    assert_whole(project)
