import json

import pytest
from django.urls import reverse

from benchmarks.corpus import synthetic_notes
from loomworks.errors import NotFound
from loomworks.record.erasure import Erasure
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.erase import erase
from rooms.memory.answers.followups import Exchange
from rooms.memory.answers.models import NOT_SAID, Answer
from rooms.memory.decisions import retract_note
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in

BUDGET = "We met on Monday. The budget is 40000 euros."
TRUE = {"text": "The budget is 40000 euros.", "notes": [1], "quotation": "budget is 40000 euros"}


@pytest.fixture
def notes(project, olga, models):
    saved = save(project, olga, BUDGET, "The venue is Hall B.", "Supplier is Acme")
    run_jobs("embed_notes")
    return saved


def test_with_no_key_the_note_is_quoted_with_its_sentence_marked(notes, ask):
    answer = ask("How big is the budget?")
    assert (answer.mode, answer.sources) == (Answer.Mode.QUOTED, [notes[0]])
    assert answer.statements[0].quotation == BUDGET
    assert answer.statements[0].pieces == [("The budget is ", False), ("40000 euros", True), (".", False)]
    assert "“The budget is 40000 euros.” (#1" in answer.text
    assert "Quoted" in answer.text


@pytest.mark.slow
def test_the_oldest_note_is_cited_after_500_others(project, olga, models, ask):
    (serial,) = save(project, olga, "Boiler serial is K-7731")
    save(project, olga, *(note.content for note in synthetic_notes(500)))
    run_jobs("embed_notes")
    assert ask("What is the boiler's serial?").sources[0] == serial


def test_a_long_note_is_quoted_around_its_match(project, olga, no_model, ask):
    save(project, olga, "Nothing happened today. " * 300 + "The valve code is ZX91.")
    (statement,) = ask("What is the valve code?").statements
    assert statement.quotation.startswith("… Nothing")
    assert statement.sentence == "The valve code is ZX91."


@pytest.mark.parametrize("question", ["What colour is the zeppelin?", "What is Zeus Holding's budget?", "?"])
def test_with_no_relevant_note_the_model_is_not_asked(notes, ask, fake_model, question):
    answer = ask(question)
    assert (answer.opening, answer.sources, fake_model.requests) == (NOT_SAID, [], [])


@pytest.mark.parametrize(
    ("question", "place"),
    [("What do we know about Acme?", 2), ("What is the venue for Harbour Festival?", 1)],
)
def test_other_ways_of_asking(notes, ask, question, place):
    assert ask(question).sources == [notes[place]]


def test_an_earlier_question_resolves_only_a_question_that_points_back(notes, ask):
    assert ask("Where is it?", earlier=[Exchange("Do we have a venue?")]).sources == [notes[1]]
    assert not ask("What colour is the zeppelin?", earlier=[Exchange("Do we have a venue?")]).answered


def test_a_withdrawn_note_leaves_answers_at_once_but_not_the_past(project, olga, notes, ask):
    then = project.position
    assert ask("Who is the supplier?").sources == [notes[2]]
    retract_note(engagement=project, actor=acting(olga), assertion_id=notes[2].assertion_id, version=1, rationale="No")
    assert not ask("Who is the supplier?").answered
    assert ask("Who was the supplier?", as_of=then).sources == [notes[2]]


def test_true_statements_are_kept_and_false_ones_are_dropped_aloud(notes, ask, fake_model):
    fake_model.reply({"statements": [TRUE, TRUE | {"text": "The budget is 987654 euros."}]})
    answer = ask("What is the budget?")
    assert (answer.mode, answer.sources) == (Answer.Mode.WRITTEN, [notes[0]])
    assert [statement.text for statement in answer.statements] == [TRUE["text"]]
    assert "dropped because it gave a number" in answer.text
    assert "987654" not in answer.text
    assert "Hall B" not in fake_model.prompts[0]


@pytest.mark.parametrize(
    "reply",
    [
        {"statements": [TRUE | {"notes": [99]}]},
        {"statements": [{"text": "The venue is Hall B.", "notes": [2], "quotation": "Hall B"}]},
        {"statements": []},
        "",
        json.dumps({"statements": [TRUE]})[:-9],
    ],
)
def test_an_unusable_reply_falls_back_to_quoting_and_says_so(notes, ask, fake_model, reply):
    fake_model.reply(reply)
    answer = ask("What is the budget?")
    assert (answer.mode, answer.sources, len(answer.remarks)) == (Answer.Mode.QUOTED, [notes[0]], 2)
    assert [statement.quotation for statement in answer.statements] == [BUDGET]


def test_json_in_a_code_fence_is_read(notes, ask, fake_model):
    fake_model.reply(f"```json\n{json.dumps({'statements': [TRUE]})}\n```")
    assert ask("What is the budget?").statements[0].text == TRUE["text"]


def test_the_same_question_gets_the_same_answer_until_the_saved_notes_change(project, olga, notes, ask, fake_model):
    fake_model.always({"statements": [TRUE]})
    first = ask("What is the budget?")
    hold(project, olga, "Only held")
    assert ask("what is the  budget") == first
    assert len(fake_model.requests) == 1
    save(project, olga, "Now saved")
    assert ask("What is the budget?") != first


def test_an_answer_given_during_an_outage_is_not_reused(notes, ask, fake_model):
    fake_model.fail(529)
    assert ask("What is the budget?").mode == Answer.Mode.QUOTED
    fake_model.reply({"statements": [TRUE]})
    assert ask("What is the budget?").mode == Answer.Mode.WRITTEN


def test_erasure_takes_only_the_answers_that_used_the_note(project, notes, ask):
    ask("What is the budget?")
    venue = ask("Where is the venue?")
    erase(Erasure(engagement=project, assertion_ids=frozenset({notes[0].assertion_id})))
    assert list(Answer.objects.all()) == [venue]


def test_an_outsider_gets_no_answer(project, otto, notes, ask):
    with pytest.raises(NotFound):
        answer_question(engagement=project, actor=acting(otto), question="What is the budget?")
    answer = ask("What is the budget?")
    assert api_as(otto).get(api_path(otto.space, f"/answers/{answer.id}")).status_code == 404


def test_the_api_answers_now_and_as_of_a_date(project, dana, notes):
    api, url = api_as(dana), api_path(project, "/answers")
    reply = api.post(url, {"question": "Where is the venue?"}).json()
    assert reply["answered"]
    assert [(each["id"], each["said_on"]) for each in reply["sources"]] == [
        (str(notes[1].assertion_id), notes[1].said_on)
    ]
    assert reply["statements"][0]["quotation"][slice(*reply["statements"][0]["words"])] == "Hall B"
    assert api.get(f"{url}/{reply['id']}").json() == reply
    assert api.post(url, {"question": "Where is the venue?", "as_of": "2001-01-01"}).json()["mode"] == "nothing"
    assert "2,000" in api.post(url, {"question": "x" * 2_001}).json()["detail"]


def test_the_page_shows_a_chip_that_opens_the_note(project, olga, no_model):
    (note,) = save(project, olga, "The venue is <b>Hall B</b>.")
    page = signed_in(olga).get(reverse("answers:ask", args=[project.id]), {"question": "Where is the venue?"}).text
    assert '<span class="answering">The venue is &lt;b&gt;Hall B&lt;/b&gt;.</span>' in page
    assert f'class="chip" href="{reverse("memory:note", args=[project.id, note.assertion_id])}"' in page
