"""What is said in chat is the speaker's until they confirm it or send it for review."""

import io
import json
import random
from importlib import import_module
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse

from companion.wording import Say
from delegation.grants.decisions import decline_card, give_grant
from delegation.grants.terms import Capability
from loomworks.accounts.actors import as_companion
from loomworks.errors import Forbidden
from loomworks.record import visibility
from loomworks.record.models import Event, Text
from loomworks.record.verification import verify_engagement
from loomworks.record.visibility import unrestricted
from loomworks.teams.creation import create_engagement
from rooms.archive.decisions.importing import import_project
from rooms.archive.exporting import export_project
from rooms.memory.actions import revise_note
from rooms.memory.models import Assertion, How, Tally, VersionStatus
from rooms.memory.selectors import held_versions
from tests.companion.scene import Scene
from tests.delegation.making import agent_of, ok
from tests.delegation.test_matrix import ROUTES
from tests.delegation.test_mcp import post
from tests.shaping import drafting
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in

SECRET = "zanzibar"


def say(project, person, text):
    return Scene(project, person).say(text, "add_knowledge").held


def act(client, note, verb, **body):
    path = api_path(note.engagement, f"/assertions/{note.assertion_id}/{verb}")
    return client.post(path, {"version": note.number, **body})


def listed(client, project, state="held"):
    page = ok(client.get(api_path(project, f"/assertions?state={state}")))
    assert page["count"] == len(page["results"])
    return [note["content"] for note in page["results"]]


def inbox(client):
    page = ok(client.get("/operator/inbox?item_kind=note"))
    assert page["count"] == len(page["results"])
    return page["results"]


def archive_of(project):
    export_project(engagement=project, to=(packed := io.BytesIO()))
    with ZipFile(packed) as bundle:
        return b"".join(map(bundle.read, bundle.namelist())).decode(errors="ignore")


@pytest.mark.parametrize("verb", ["send", "commit"])
def test_only_the_speaker_has_it_until_they_act(project, olga, carl, verb):
    mine, theirs, agent = api_as(olga), api_as(carl), agent_of(project, olga)
    note = say(project, olga, "Our baby is due in July")
    assert listed(mine, project) == [note.content] and inbox(mine)[0]["verbs"] == ["confirm", "dismiss", "send"]
    assert listed(theirs, project) == listed(agent, project) == inbox(theirs) == list(held_versions(project)) == []
    for attempt in ("commit", "discard", "send", "revise"):
        assert act(theirs, note, attempt, content="Mine now").status_code == 404
    assert not Scene(project, carl).say("Confirm #1").changed and not Scene(project, carl).say("Confirm all").changed
    question = {"question": "So?", "assertion_id": note.assertion_id}
    assert mine.post(api_path(project, "/considerations"), question).status_code == 409

    assert [ok(act(mine, note, verb))["private"] for _ in range(2)] == [False, False]
    assert listed(theirs, project, "current") == listed(agent, project, "current") == [note.content]
    assert Event.objects.filter(kind="assertion.sent").count() == len(inbox(theirs)) == (verb == "send")
    assert verify_engagement(project).is_whole


def test_a_domain_expert_sends_or_dismisses_their_own(project, olga, dana):
    (shared,), api = hold(project, olga, "The gate opens at 9."), api_as(dana)
    say(project, dana, "The van is blue.")
    dropped = say(project, dana, "I am off sick.")
    item = inbox(api)[0]
    assert item["verbs"] == ["send", "dismiss"] and "Send for review" in signed_in(dana).get(reverse("inbox:list")).text
    answer = {"item_kind": "note", "version": 1}
    assert api.post(f"/operator/inbox/{item['item_id']}/respond", answer | {"verb": "confirm"}).status_code == 403
    ok(api.post(f"/operator/inbox/{item['item_id']}/respond", answer | {"verb": "send"}))
    assert (act(api, dropped, "discard").status_code, act(api, shared, "discard").status_code) == (200, 403)
    assert (listed(api, project, "discarded"), listed(api_as(olga), project, "discarded")) == ([dropped.content], [])
    assert listed(api_as(olga), project) == ["The gate opens at 9.", "The van is blue."]


def test_the_speaker_is_told_of_a_contradiction_and_nobody_else(project, olga, carl):
    save(project, carl, "The hall seats 120 people.")
    say(project, olga, "The hall seats 90 people.")
    run_jobs("embed_notes", "check_conflicts")
    flagged = [ok(api_as(each).get(api_path(project, "/assertions/conflicts")))["count"] for each in (olga, carl)]
    assert flagged == [1, 0]


def test_the_companion_cannot_put_words_into_a_note_that_the_team_sees(project, olga):
    (note,) = hold(project, olga, "The gate opens at 9.")
    with pytest.raises(Forbidden):
        revise_note(
            engagement=project,
            actor=as_companion(olga),
            assertion=note.assertion,
            version=1,
            content="X",
            how=How.TYPED,
        )


def test_verify_notices_a_private_note_that_was_exposed_or_blanked(project, olga):
    note = say(project, olga, "Our baby is due in July")
    with unrestricted():
        Assertion.objects.update(private_to=None)
        assert "private_to" in str(verify_engagement(project).problem)
        Assertion.objects.update(private_to=olga)
    Text.objects.filter(id=note.text_id).update(body="[erased]", salt="")
    assert "text was changed" in str(verify_engagement(project).problem)


def test_chat_notes_of_the_first_release_go_back_to_their_speaker(project, olga, carl):
    mine, theirs = api_as(olga), api_as(carl)
    _, dismissed, saved, reworded = (say(project, olga, text) for text in ("Held", "Dismissed", "Saved", "Reworded"))
    for note, verb in ((dismissed, "discard"), (saved, "commit"), (reworded, "send")):
        ok(act(mine, note, verb))
    ok(act(theirs, reworded, "revise", content="Carl's words"))
    with unrestricted():  # As that release stored them.
        for model in (Assertion, VersionStatus):
            model.objects.update(private_to=None)
        Tally.objects.filter(engagement=project).update(held=F("held") + 1, dismissed=1)
        import_module("rooms.memory.migrations.0003_chat_notes_become_private").make_private(apps, None)
    assert (listed(theirs, project, "current"), listed(theirs, project, "discarded")) == (["Saved", "Carl's words"], [])
    assert listed(mine, project)[0] == "Held" and verify_engagement(project).is_whole


def test_an_archive_without_the_private_words_imports_and_verifies(olga):
    with transaction.atomic():  # Undone, so that the archive is new to this installation.
        project = create_engagement(name="Orchard", actor=acting(olga))
        save(project, olga, "The hall seats 120 people.")
        drafting.draft(project, olga)
        give_grant(actor=acting(olga), capability=Capability.REVISE_SPECIFICATION)
        speaker = Speaker(project, olga, None)
        for step in (speaker.says, speaker.dismisses, speaker.edits_it_away_and_confirms, speaker.declines_a_request):
            step()
        assert SECRET not in archive_of(project)
        export_project(engagement=project, to=(packed := io.BytesIO()))
        transaction.set_rollback(True)
    imported = import_project(archive=packed, actor=acting(olga))
    assert verify_engagement(imported).is_whole
    assert listed(api_as(olga), imported, "current") == ["The hall seats 120 people.", "The hall has chairs."]


class Speaker:
    """Says things that have the secret in them, and does all that can be done short of sharing those words."""

    def __init__(self, project, person, elsewhere):
        self.project, self.person, self.elsewhere = project, person, elsewhere
        self.scene, self.api, self.notes = Scene(project, person), api_as(person), []

    def says(self):
        self.notes.append(say(self.project, self.person, f"The hall seats {len(self.notes)} people from {SECRET}."))
        return self.notes[-1]

    def dismisses(self):
        ok(act(self.api, self.says(), "discard"))

    def rewords_in_chat(self):
        self.says()
        assert self.scene.say(f"Change that to say {SECRET} has gone.", "change_assertion").changed

    def edits_it_away_and_sends(self, verb="send"):
        note = self.says()
        ok(act(self.api, note, "revise", content="The hall has chairs."))
        ok(act(self.api, note, verb, version=2))

    def edits_it_away_and_confirms(self):
        self.edits_it_away_and_sends("commit")

    def moves_it_out(self):
        ok(act(self.api, self.says(), "move", engagement_id=self.person.space.id))

    def moves_it_in(self):
        for place in (self.elsewhere, self.person.space):
            ok(act(self.api, say(place, self.person, f"It is in {SECRET}."), "move", engagement_id=self.project.id))

    def proposes_changes(self):
        for number, wording in ((1, Say.CHANGE_PROPOSED), (2, Say.HELD_CHANGE_PROPOSED)):
            assert self.scene.say(f"Change project note #{number}: It is in {SECRET}.").wording == wording.name

    def asks(self):
        self.scene.say(f"How many people from {SECRET} does the hall seat?", "ask_about_past_input")

    def declines_a_request(self):
        (card,) = self.scene.say(f"Revise the draft to mention {SECRET}").approval_ids
        decline_card(actor=acting(self.person), card_id=card)


def what_is_read(project, pages, api, notes):
    """Every page and route that can be fetched, for each of the notes and with each list."""
    queries = ["", *(f"?show={name}&state={state}" for name, state in (("held", "held"), ("dismissed", "discarded")))]
    for route in ROUTES:
        if "GET" not in route.methods or not (route.takes_token or pages):
            continue
        is_a_list = route.pattern.endswith(("/memory", "/assertions"))
        by_note = [{"assertion_id": note.assertion_id, "number": note.display_number} for note in notes]
        for ids in by_note if route.names_one_of(by_note[0]) else [{}]:
            for query in queries if is_a_list else [""]:
                path = route.path(project, ids | {"form": "csv"}) + query
                response = (api if route.takes_token else pages).get(path, follow=True)
                yield path, response.getvalue().decode(errors="ignore")


def what_tools_read(agent, notes):
    calls = [("read_note", {"number": note.display_number}) for note in notes]
    calls += [("search", {"query": "hall seats"}), ("list_my_proposals", {})]
    for name, arguments in calls:
        yield name, json.dumps(ok(post(agent, "tools/call", name=name, arguments=arguments)))


def leaks(project, olga, carl, seed):
    save(project, olga, "The hall seats 120 people.")
    hold(project, olga, "The gate opens at 9.")
    drafting.draft(project, olga)
    give_grant(actor=acting(carl), capability=Capability.REVISE_SPECIFICATION)
    speaker = Speaker(project, carl, create_engagement(name="Orchard", actor=acting(carl)))
    steps = [name for name in vars(Speaker) if not name.startswith("_")]
    chance = random.Random(seed)
    for step in chance.sample(steps, len(steps)) + chance.choices(steps, k=3):
        getattr(speaker, step)()
    run_jobs("embed_notes", "check_conflicts")
    assert verify_engagement(project).is_whole
    assert SECRET in signed_in(carl).get(reverse("memory:room", args=[project.id])).text

    agent = agent_of(project, olga)
    read = [
        *what_is_read(project, signed_in(olga), api_as(olga), speaker.notes),
        *what_is_read(project, None, agent, speaker.notes),
        *what_tools_read(agent, speaker.notes),
        *((message, Scene(project, olga).say(message).reply) for message in ("What is held?", "Dismiss all")),
        ("archive", archive_of(project)),
    ]
    return {where for where, text in read if SECRET in text}


@pytest.mark.slow
def test_a_planted_secret_reaches_no_teammate_agent_or_archive(project, olga, carl):
    assert leaks(project, olga, carl, seed=1) == set()


@pytest.mark.slow
def test_without_the_guards_it_would(project, olga, carl, monkeypatch, settings):
    monkeypatch.setattr(visibility, "visible", lambda *owners: Q())
    settings.PRIVATE_TEXTS = []
    found = leaks(project, olga, carl, seed=1)
    assert {"archive", "read_note", "What is held?", api_path(project, "/assertions")} <= found
    assert any("csv" in where for where in found) and any(where.endswith("/history") for where in found)
