from datetime import timedelta

import pytest
from django.utils import timezone

from loomworks.errors import Conflict, Invalid
from loomworks.jobs.runner import run_job
from loomworks.teams.briefs.decisions import amend_brief
from rooms.manifestation import jobs as manifestation_jobs
from rooms.memory.actions import NewNote
from rooms.memory.decisions.marking import mark_note, mark_source
from rooms.shaping import jobs as drafting_jobs
from rooms.shaping.actions import draft_url, request_shape
from rooms.shaping.composing.builtin import BUILT_IN
from rooms.shaping.decisions import declaring, editing
from rooms.shaping.selectors import blocks_with_notes, gaps_of
from tests.archive.erasing import erase_note
from tests.shaping.drafting import confirm, derive, draft, fresh, produced, revise, seen, texts
from tests.support import acting, api_as, api_path, correct, run_jobs, save, signed_in, withdraw

FACTS = ("The stage seats 400 people.", "We decided to hire Acme for the lights.", "Gates must close at ten.")
OUTSIDE_TYPES = [key for key, each in BUILT_IN.items() if each.outside_reader]


@pytest.fixture
def notes(project, olga):
    return save(project, olga, *FACTS)


def statement(text, number, quotation):
    return {"text": text, "notes": [number], "quotation": quotation}


def writing(*statements):
    return {"sections": [{"section": 1, "question": "", "statements": list(statements)}]}


def test_each_type_is_drafted_over_the_api(project, olga, notes):
    api = api_as(olga)
    refused = api.post(api_path(project, "/shapes"), {"shape_type": "handbook", "derive": False})
    assert (refused.status_code, refused.json()["code"]) == (409, "no_snapshot")
    assert api.post(api_path(project, "/shapes"), {"shape_type": "sonnet"}).json()["code"] == "unknown_type"
    for key in BUILT_IN:
        created = api.post(api_path(project, "/shapes"), {"shape_type": key})
        assert (created.status_code, created.json()["state"]) == (202, "producing")
    run_jobs("produce_shape")
    listed = api.get(api_path(project, "/shapes"), {"state": "pending_confirmation"}).json()["results"]
    assert {each["shape_type"] for each in listed} == set(BUILT_IN)
    blocks = api.get(api_path(project, f"/shapes/{listed[-1]['id']}/blocks")).json()["results"]
    assert [(block["text"], block["notes"][0]["content"]) for block in blocks[1:]] == [(fact, fact) for fact in FACTS]


def test_a_draft_runs_the_snapshot_that_it_waits_for(project, olga, notes):
    shape = request_shape(engagement=project, actor=acting(olga), shape_type="handbook", derive=True)
    run_job(shape.job_id)
    assert (fresh(shape).status, fresh(shape).manifestation.status) == ("pending_confirmation", "ready")


def test_a_draft_fails_with_its_snapshot(project, olga, notes, monkeypatch):
    monkeypatch.setattr(manifestation_jobs, "organise", lambda *_: 1 / 0)
    shape = draft(project, olga)
    assert (shape.status, texts(shape)) == ("failed", [])
    assert "could not be derived" in signed_in(olga).get(draft_url(shape)).text
    with pytest.raises(Conflict, match="is failed"):
        confirm(shape, olga)


def test_a_withdrawn_note_is_gone_from_a_new_draft_of_an_old_snapshot(project, olga, notes):
    derive(project, olga)
    withdraw(notes[1], olga)
    for key in BUILT_IN:
        shape = draft(project, olga, key, derive=False)
        assert "acme" not in str(texts(shape)).lower()
        assert "Left out 1 note withdrawn" in shape.notice


@pytest.mark.parametrize("key", OUTSIDE_TYPES)
def test_internal_notes_reach_neither_an_outside_draft_nor_its_prompt(project, olga, notes, fake_model, key):
    (secret,) = save(project, olga, "The falcon margin must stay at 40 percent.")
    (filed,) = save(project, olga, NewNote("Staff must not mention it.", heading=["Osprey"]), source="kestrel.md")
    derive(project, olga)
    mark_note(engagement=project, actor=acting(olga), assertion_id=secret.assertion_id, internal=True)
    mark_source(engagement=project, actor=acting(olga), source_id=filed.assertion.source_id, internal=True)
    fake_model.requests.clear()
    shape = draft(project, olga, key)
    assert fake_model.requests
    seen_outside = f"{texts(shape)} {fake_model.requests}".lower()
    assert not [word for word in ("falcon", "osprey", "kestrel", "staff") if word in seen_outside]
    assert "2 internal notes were left out" in signed_in(olga).get(draft_url(shape)).text
    with pytest.raises(Invalid, match="is internal"):
        editing.add_block(seen(shape, olga), text="Mine.", notes=[secret.display_number])


def test_the_team_reads_internal_notes_unless_the_shaping_is_for_outside(project, olga, notes):
    mark_note(engagement=project, actor=acting(olga), assertion_id=notes[0].assertion_id, internal=True)
    assert FACTS[0] in texts(draft(project, olga))
    fields = {"name": "For clients", "outside_reader": True}
    shaping = declaring.create_shaping(engagement=project, actor=acting(olga), shape_type="handbook", fields=fields)
    assert texts(draft(project, olga, shaping_id=shaping.id))[1:] == list(FACTS[1:])


def test_a_note_marked_internal_after_drafting_stops_confirmation_and_is_not_carried(project, olga, notes):
    shape = draft(project, olga, "requirements")
    editing.add_block(seen(shape, olga), text="Closing is at ten.", notes=[3])
    mark_note(engagement=project, actor=acting(olga), assertion_id=notes[2].assertion_id, internal=True)
    with pytest.raises(Conflict, match="now internal: #3"):
        confirm(shape, olga)
    assert "at ten" not in str(texts(revise(shape, olga)))


def test_a_status_report_covers_what_changed_since_the_last_confirmed_one(project, olga, notes):
    first = draft(project, olga, "status_report")
    editing.add_block(seen(first, olga), text="A good first week.")
    confirm(first, olga)
    save(project, olga, "Ana finished the poster.")
    correct(notes[0], olga, "The stage seats 450 people.")
    withdraw(notes[1], olga)
    draft(project, olga, "status_report")
    report = " | ".join(texts(draft(project, olga, "status_report")))
    assert "1 update, 1 correction and 1 withdrawal" in report
    assert [words in report for words in ("poster", "450", "entry 1 under “Decisions” in the report of")] == [True] * 3
    assert "#2" not in report
    assert not [words for words in ("400", "Acme", "Gates", "first week") if words in report]


def test_a_status_report_from_a_chosen_date(project, olga, notes, monkeypatch):
    later = timezone.now() + timedelta(days=3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    save(project, olga, "Ana finished the poster.", "2 May 2019: Ben finished the logo.")
    report = str(texts(draft(project, olga, "status_report", since=later.date())))
    assert [words in report for words in ("poster", "logo", "Gates")] == [True, False, False]
    with pytest.raises(Invalid, match="today"):
        draft(project, olga, "status_report", since=later.date() + timedelta(days=2))


def test_the_model_writes_in_the_briefs_voice_and_only_checked_statements_stand(project, olga, notes, fake_model):
    amend_brief(engagement=project, actor=acting(olga), parts={"voice": "Plain and warm"}, version=0)
    derive(project, olga)
    fake_model.reply(
        writing(
            statement("The stage has seats for 400 people.", 1, "seats 400 people"),
            statement("We decided to hire Bolt for the lights.", 2, "decided to hire"),
            statement("Gates must close at ten.", 99, "Gates must close"),
        )
    )
    shape = draft(project, olga)
    assert "Plain and warm" in fake_model.prompts[-1]
    assert texts(shape)[1:] == ["The stage has seats for 400 people.", *FACTS[1:]]
    written = blocks_with_notes(shape)[1]
    assert (written.origin, [each.version for each in written.citations.all()]) == ("model", [notes[0]])
    assert (shape.method, "Dropped 2 statements" in shape.notice) == ("model", True)


@pytest.mark.parametrize(
    "answer", ["", '{"sections": [', {"sections": []}, writing(statement("It is free.", 1, "free"))]
)
def test_a_useless_answer_gives_the_keyless_draft_and_says_so(project, olga, notes, fake_model, answer):
    derive(project, olga)
    fake_model.reply(answer)
    shape = draft(project, olga)
    assert (shape.method, texts(shape)[1:]) == ("keyless", list(FACTS))
    assert "without the model" in shape.notice


def test_the_model_cannot_fill_a_gap_with_an_invention(project, olga, fake_model):
    save(project, olga, FACTS[0])
    derive(project, olga)
    fake_model.reply(writing(statement("The board approved a budget of 9 million.", 1, "The stage")))
    assert gaps_of(draft(project, olga, "decision_log")).count() == 1


def test_feedback_makes_a_new_draft_with_a_diff_and_builds_up(project, olga, notes):
    first = draft(project, olga)
    second = revise(first, olga, "Leave out the lights.")
    diff = api_as(olga).get(api_path(project, f"/shapes/{second.id}/diff")).json()["results"]
    assert [(each["change"], each["old"]) for each in diff] == [("removed", FACTS[1])]
    third = revise(second, olga, "Remove #1. Call it Gate rules")
    assert (third.title, texts(third)[1:]) == ("Gate rules", [FACTS[2]])
    assert "changed nothing" in revise(first, olga, "Warmer, please.").notice
    assert (fresh(first).status, len(texts(first))) == ("pending_confirmation", 4)


def test_feedback_reaches_the_model(project, olga, notes, fake_model):
    revise(draft(project, olga), olga, "Warmer, please.")
    assert "Warmer, please." in fake_model.prompts[-1]


def test_a_declared_type_and_its_shapings(project, olga, notes):
    api = api_as(olga)
    sections = [{"title": "Lights"}, {"title": "Parking"}]
    made = api.post(api_path(project, "/shape-types"), {"name": "Site brief", "sections": sections}).json()
    assert texts(draft(project, olga, made["key"])) == [
        "Lights",
        FACTS[1],
        "Parking",
        "No saved note covers “Parking”.",
    ]
    change = {"version": 1, "sections": [{"title": "All", "takes": "rest"}]}
    assert api.post(api_path(project, f"/shape-types/{made['id']}"), change).json()["version"] == 2
    assert api.post(api_path(project, f"/shape-types/{made['id']}"), change).status_code == 409

    shaping = api.post(api_path(project, "/shapings"), {"shape_type": made["key"], "name": "Gates"}).json()
    path = api_path(project, f"/shapings/{shaping['id']}")
    api.post(path, {"version": 1, "title": "Gate card", "selection": {"words": ["gate"]}})
    assert [each["recipe"]["title"] for each in api.get(f"{path}/versions").json()["results"]] == ["Gate card", ""]
    shape = produced(request_shape(engagement=project, actor=acting(olga), shaping_id=shaping["id"]))
    assert (shape.title, shape.shaping_version, texts(shape)) == ("Gate card", 2, ["All", FACTS[2]])
    assert api.post(f"{path}/hide").json()["hidden"]
    assert api.post(api_path(project, "/shapes"), {"shaping_id": shaping["id"]}).json()["code"] == "hidden"


@pytest.mark.parametrize(
    "body",
    [
        {"name": "X", "sections": []},
        {"name": " ", "sections": [{"title": "A"}]},
        {"name": "X", "sections": [{"title": "A", "form": "haiku"}]},
        {"name": "X", "sections": [{"title": "A"}], "selection": {"forces": ["strong"]}},
    ],
)
def test_a_bad_type_is_refused(project, olga, body):
    api = api_as(olga)
    assert api.post(api_path(project, "/shape-types"), body).status_code == 400
    assert api.get(api_path(project, "/shape-types")).json()["count"] == len(BUILT_IN)


def test_words_read_before_an_erasure_are_not_written_after_it(project, olga, notes, monkeypatch):
    gather = drafting_jobs.gather

    def gather_then_erase(shape):
        gathered = gather(shape)
        monkeypatch.setattr(drafting_jobs, "gather", gather)
        erase_note(notes[0], olga)
        return gathered

    monkeypatch.setattr(drafting_jobs, "gather", gather_then_erase)
    shape = draft(project, olga)
    assert shape.state == "pending_confirmation" and shape.blocks.exists()
    assert not shape.citations.filter(assertion=notes[0].assertion_id)
