"""Status, days, lists and periods, from the stored readings."""

from datetime import date

import pytest

from loomworks.inference.local import MULTILINGUAL, fetch
from rooms.memory.actions import NewNote
from rooms.memory.answers.models import NOT_READ, NOT_SAID
from rooms.memory.answers.questions import Form, read_question
from tests.support import need, run_jobs, save

MINUTES = {
    "6 March 2023": [
        "The board accepted RFC 673.",
        "The board discussed RFC 582 and decided to defer it.",
        "Pablo will email the landlord by 10 March 2023.",
    ],
    "8 May 2023": [
        "The board rejected RFC 582.",
        "The board rejected RFC 682.",
        "Ines will book the auditor.",
    ],
    "13 November 2023": [
        "Coffee was served in the annexe.",
        "The board discussed the reaction to RFC 582.",
        "The board rejected RFC 700.",
        "Pablo will renew the insurance.",
    ],
}


@pytest.fixture
def minutes(project, olga, models):
    for day, notes in reversed(MINUTES.items()):
        save(project, olga, *(NewNote(each, heading=[day]) for each in notes), source=f"Minutes of {day}")
    run_jobs("embed_notes", "read_notes")


def said(answer):
    return [each.sentence for each in answer.statements]


def test_status_gives_the_latest_outcome_first_and_follow_ups_keep_the_subject(minutes, converse):
    answer = converse("Was RFC 582 accepted?")
    assert [(each.role, each.said_on) for each in answer.statements] == [
        ("answer", "2023-05-08"),
        ("later", "2023-11-13"),
        ("earlier", "2023-03-06"),
    ]
    assert said(converse("and for 673")) == ["The board accepted RFC 673."]
    assert converse("when was that?").lead == "Recorded on 6 March 2023."
    assert converse("What did we decide about RFC 750?").opening == NOT_SAID
    assert converse("When did we turn down RFC 700?").lead == "Recorded on 13 November 2023."
    assert [each.said_on[:7] for each in converse("Timeline of RFC 582").statements] == [
        "2023-03",
        "2023-05",
        "2023-11",
    ]


def test_a_question_that_stands_alone_takes_nothing_from_the_last(minutes, converse):
    converse("Where was coffee served?")
    assert converse("List all that we rejected").total == 3


def test_lists_are_whole_and_counted(minutes, ask, monkeypatch):
    assert [each[-4:-1] for each in said(ask("List all that we rejected"))] == ["582", "682", "700"]
    assert ask("How many RFCs did we reject in May 2023?").total == 2
    assert said(ask("What did Pablo take on in 2023?")) == [MINUTES["6 March 2023"][2], MINUTES["13 November 2023"][3]]
    assert ask("Which actions are open?").total == 3
    assert "overdue since 10 March 2023" in (overdue := ask("What is overdue?")).text
    assert overdue.total == 1
    assert not ask("What did Zainab take on in 2023?").answered
    monkeypatch.setattr("rooms.memory.answers.lists.MOST_LISTED", 2)
    cut = ask("Which actions are open?")
    assert (cut.total, len(cut.statements)) == (3, 2)
    assert "The latest 2 are shown" in cut.lead


def test_a_list_is_found_without_its_registers_name(minutes, ask):
    for question in ("What's still open?", "Is anything outstanding?", "Who owes what?", "What is left to do?"):
        assert ask(question).lead == "The record has 3 actions (open)."
    assert ask("Which proposals did we reject?").total == 3
    assert not ask("Which grants did we reject?").answered


def test_what_somebody_has_to_do_is_asked_in_any_words(minutes, keep, ask):
    for question in ("What does Pablo owe?", "What's Pablo working on?", "What is Pablo still responsible for?"):
        assert ask(question).lead == "The record has 2 actions (open) for Pablo.", question
    assert not ask("What does Pablo think?").answered
    assert not ask("What does Zainab owe?").answered
    (debt,) = keep("Pablo owes the club 20 euros.")
    assert ask("What does Pablo owe?").sources == [debt]


def test_an_empty_list_of_actions_is_said_to_be_empty(project, olga, keep, ask):
    keep("Ines will book the auditor.", source="Minutes of 8 May 2023")
    answer = ask("What is overdue?")
    assert (answer.opening, answer.total) == ("The record has no overdue actions.", 0)
    save(project, olga, "Pablo will email the landlord by 10 March 2023.")
    assert ask("What is overdue?").opening == NOT_READ


def test_a_list_in_no_register_has_what_bears_the_question_out(keep, ask):
    members = ["There was no meeting, because of the snow.", "The meeting was called off."]
    others = ["The next meeting is in the library.", "The board cancelled the newspaper subscription."]
    keep(*members, *others, source="Minutes of 6 March 2023")
    keep(NewNote("Minutes are kept by the clerk.", heading=["3 April 2023 (cancelled)"]), source="april.md")
    keep(NewNote("The roof leaks.", heading=["Meeting of 8 May 2023"]), source="may.md")
    assert set(said(ask("Which meetings were cancelled?"))) == {*members, "3 April 2023 (cancelled)"}


def test_a_files_own_list_is_given_whole_and_in_order(keep, ask):
    steps = ["Unlock the side door", "Switch off the alarm", "Light the boiler", "Put out the chairs"]
    layout = {"form": "item", "ordered": True}
    keep(*(NewNote(each, heading=["Opening the hall"], layout=layout) for each in steps), source="hall.md")
    assert said(ask("What are all the steps for opening the hall?")) == steps


def test_a_decision_record_is_found_by_its_context_and_answers_with_its_decision(keep, ask):
    record = {
        "Status": "Accepted",
        "Context": "We run our own mail server, and it loses messages every week.",
        "Decision": "We will use Postbox from now on.",
        "Consequences": "The old machine can be sold.",
    }
    notes = (NewNote(text, heading=["4. Outgoing mail", part]) for part, text in record.items())
    *_, decision, _ = keep(*notes, source="2021-05-04-outgoing-mail.md")
    answer = ask("When did we decide to stop running our own mail server?")
    assert (answer.sources, answer.lead) == ([decision], "Recorded on 4 May 2021.")
    assert ask("Which mail server do we run now?").sources[0] == decision
    assert ask("Do we run our own mail server?").sources[0] == decision
    assert not ask("When did we decide to repaint the lobby?").answered


def test_a_later_decision_under_the_same_heading_is_the_status_in_any_words(keep, ask):
    def minute(day, text):
        return keep(NewNote(text, heading=[f"Minutes, {day}", "Bees"]), source=f"{day}.md")[0]

    minute("6 March 2023", "Ines proposed two hives on the roof. The board deferred the matter.")
    refusal = minute("8 May 2023", "After a neighbour objected, the board voted against keeping any.")
    assert ask("Where did the bee hives end up?").sources[0] == refusal
    again = minute("3 July 2023", "The board deferred a new proposal for bee hives.")
    assert ask("Where did the bee hives end up?").sources[0] == again


def test_why_needs_a_reason_for_that_very_thing(keep, ask):
    keep("The board rejected the rooftop garden plan.", source="Minutes of 6 March 2023")
    (fence,) = keep("The board rejected the fence plan because it blocks the path.", source="Minutes of 8 May 2023")
    assert ask("Why did we reject the fence plan?").sources == [fence]
    assert not ask("Why did we reject the rooftop garden plan?").answered


def test_decisions_under_one_lead_in_are_each_told_by_their_own_words(keep, ask):
    lead_in, items = "The hall was discussed. It was agreed that: ", ["fees stay at £30", "dogs are kept out"]
    keep(*(NewNote(lead_in + each, layout={"form": "item", "lead_in": len(lead_in)}) for each in items), source="a.md")
    assert said(ask("What have we agreed?")) == [f"It was agreed that: {each}" for each in items]


def test_what_is_only_intended_is_not_listed_as_done(keep, ask):
    done = "Volunteers cleared the river path."
    keep("These paths are to be cleared: Mill Lane and the church path.", done, source="Minutes of 6 March 2023")
    assert said(ask("Which paths have we cleared?")) == said(ask("Which paths were cleared?")) == [done]


@pytest.mark.parametrize("question", ["What happened at the last meeting?", "What did I miss in November?"])
def test_a_period_puts_decisions_and_actions_first(minutes, ask, question):
    answer = ask(question)
    assert [each.role for each in answer.statements] == ["decision", "action", "other", "other"]
    assert {each.said_on for each in answer.statements} == {"2023-11-13"}
    assert not ask("What happened in July 2023?").answered


def test_a_list_is_not_called_empty_while_notes_wait_to_be_read(project, olga, no_model, ask):
    save(project, olga, "The board rejected RFC 582.")
    assert ask("List all that we rejected").opening == NOT_READ


def test_claude_is_given_the_days_and_readings_and_the_list_stays_whole(minutes, ask, fake_model):
    fake_model.reply({"statements": []})
    assert ask("List all that we rejected").total == 3
    assert 'said_on="2023-05-08"' in fake_model.prompts[0]
    assert "decision rejected" in fake_model.prompts[0]


@pytest.mark.slow
def test_a_status_is_asked_for_in_another_language(minutes, ask):
    need(fetch(MULTILINGUAL), "the model for other languages")
    for question in ("Wurde RFC 582 angenommen?", "¿Qué se decidió sobre RFC 582?"):
        assert said(ask(question))[0] == "The board rejected RFC 582."


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("What time do we finish?", Form.FACT),
        ("Who approved the lease?", Form.FACT),
        ("Why did we reject the offer?", Form.FACT),
        ("What happened to the old boiler?", Form.STATUS),
        ("Has the lease been signed yet?", Form.STATUS),
        ("What did we agree about the waiting list?", Form.STATUS),
        ("What did we decide about the flower show?", Form.STATUS),
        ("Can you list what we rejected?", Form.REGISTER),
        ("What is open on Sundays?", Form.FACT),
        ("Is there parking?", Form.TOPIC),
        ("What did we agree last month?", Form.REGISTER),
        ("What are my tasks?", Form.REGISTER),
        ("Recap of Q3, please", Form.PERIOD),
        ("Walk me through the roof repair", Form.TIMELINE),
    ],
)
def test_the_form_of_a_question(question, form):
    assert read_question(question, today=date(2026, 1, 5)).form == form


def test_a_verb_is_no_plural():
    asked = ("What time does it start?", "Which days are free?")
    assert [read_question(each, today=date(2026, 1, 5)).many for each in asked] == [False, True]
