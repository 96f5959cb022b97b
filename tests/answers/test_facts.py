"""One sentence answers, or the record does not say."""

import threading

import pytest

from loomworks.inference.local import MULTILINGUAL, Reader, Reranker, fetch
from loomworks.record.erasure import Erasure
from rooms.memory.actions import NewNote
from rooms.memory.answers import waiting
from rooms.memory.answers.actions import BUSY, answer_question
from rooms.memory.answers.models import NEARBY, NOT_READ, NOT_SAID
from rooms.memory.search.erase import erase
from rooms.memory.search.models import SentenceVectors
from tests.support import api_as, api_path, need, outside_agent, save

FAIR = (
    "Mina is running the first-aid tent.",
    "Sam Jones has the key to the boiler room.",
    "On 3 March 2026 the brewery delivered twelve kegs.",
    "Invoice INV-0042 is for 900 euros.",
)


def test_a_note_on_another_thing_person_or_day_is_no_answer(keep, ask):
    tent, key, kegs, invoice = keep(*FAIR)
    for near_miss, question, note in [
        ("Who is doing the tea tent?", "Who is doing the first-aid tent?", tent),
        ("Which key does Sam Patel have?", "Which key does Sam have?", key),
        ("What was delivered on 4 March?", "What was delivered on 3 March?", kegs),
        ("How much is invoice INV-0043?", "How much is invoice INV-42?", invoice),
    ]:
        missed = ask(near_miss)
        assert (missed.answered, missed.sources, missed.opening) == (False, [], NOT_SAID), near_miss
        assert ask(question).sources == [note], question


def test_nearby_notes_are_labelled_and_are_no_sources(project, olga, keep):
    keep(*FAIR)
    reply = api_as(olga).post(api_path(project, "/answers"), {"question": "Who is doing the tea tent?"}).json()
    assert (reply["answered"], reply["statements"], reply["sources"]) == (False, [], [])
    assert reply["nearby"][0]["quotation"] == FAIR[0]
    assert f"{NEARBY}:\n- “{FAIR[0]}”" in reply["text"]


def test_what_could_not_be_read_yet_is_not_called_absent(project, olga, keep, ask):
    save(project, olga, "The marquee costs 900 euros.")
    early = ask("Who is the treasurer?")
    assert (early.unread, early.opening) == (True, NOT_READ)
    keep("The gates open at noon.")
    assert ask("Who is the treasurer?").opening == NOT_SAID


def test_a_heading_or_the_next_turn_may_hold_the_answer(keep, ask):
    (parade,) = keep(NewNote("The parade leaves from the harbour.", heading=["Saturday"]), source="programme")
    _, reply = keep("Ana: How many volunteers do we have?", "Ben: Fourteen so far.", source="call")
    answer = ask("Which day is the parade?")
    assert answer.sources == [parade]
    assert "Saturday" in answer.text
    assert ask("How many volunteers?").sources[0] == reply


def test_yes_or_no_is_answered_by_the_sentence_that_settles_it(keep, ask):
    keep("Members must be proposed by the committee. Guests are welcome. Self-proposal by members is allowed too.")
    assert ask("Can members propose themselves?").statements[0].sentence.startswith("Self-proposal")


def test_plain_text_goes_on_where_no_words_were_singled_out(keep, ask):
    keep("The boiler was serviced. The engineer replaced two valves and the pump.")
    assert "It goes on: “The engineer replaced two valves and the pump.”" in ask("Anything about the boiler?").text


def test_a_day_is_no_time_and_a_role_is_no_name(keep, ask):
    keep("The caterer needs final numbers by 12 June.")
    assert not ask("What time does the caterer need numbers?").answered
    assert not ask("Who is the caterer?").answered


def test_a_follow_up_keeps_its_subject(keep, converse):
    prices = {"Boathouse": (80, 15), "Loft": (60, 10), "Studio": (45, 12)}
    hire = keep(*(f"The {room} costs £{price} an hour." for room, (price, _) in prices.items()))
    cleaning = keep(*(f"The cleaning fee for the {room} is £{fee}." for room, (_, fee) in prices.items()))
    assert converse("How much is the Boathouse?").sources == [hire[0]]
    assert converse("What about cleaning?").sources == [cleaning[0]]
    assert converse("And the Loft?").sources == [cleaning[1]]


def test_your_space_answers_you_alone(project, olga, carl, keep, ask):
    keep("The marquee costs 900 euros.")
    (debt,) = save(olga.space, olga, "I owe Tom 20 euros.")
    question = "How much do I owe Tom?"
    answer = ask(question, with_own_space=True)
    assert (answer.sources, answer.is_personal) == ([debt], True)
    assert "Your space" in answer.text
    assert api_as(carl).get(api_path(project, f"/answers/{answer.id}")).status_code == 404
    assert not ask(question).answered
    agent = outside_agent(project, olga)
    assert not answer_question(engagement=project, actor=agent, question=question, with_own_space=True).answered


def test_askers_beyond_the_line_are_told_so_and_leave_threads_for_pages(keep, ask, monkeypatch):
    keep(*FAIR)
    full = threading.BoundedSemaphore(1)
    monkeypatch.setattr(waiting, "_places", lambda threads: full)
    with full:
        turned_away = ask("Who has the boiler room key?")
    assert (turned_away.unread, turned_away.remarks) == (True, [BUSY])
    assert ask("Who has the boiler room key?").answered


@pytest.mark.slow
def test_questions_and_notes_in_other_languages(project, keep, ask, monkeypatch):
    need(fetch(MULTILINGUAL), "the model for other languages")
    german = "Die Feuerwehr prüft die Notausgänge jedes Jahr im Herbst."
    _, key, *_, exits, budget = keep(*FAIR, german, "项目预算是四万欧元。")
    read = []
    for model, name in ((Reranker, "scores"), (Reader, "answers")):
        call = getattr(model, name)
        monkeypatch.setattr(model, name, lambda *given, call=call: read.extend([given[1], *given[2]]) or call(*given))
    assert ask("When does the fire brigade check the emergency exits?").sources == [exits]
    assert ask("Wer hat den Schlüssel zum Heizungsraum?").sources == [key]
    assert ask("项目预算是多少？").sources == [budget]
    assert not ask("¿De qué color es el dirigible?").answered
    assert all(text.isascii() for text in read)
    erase(Erasure(engagement=project, assertion_ids=frozenset({exits.assertion_id})))
    assert not SentenceVectors.objects.filter(position=exits.status.committed_position).exists()


def test_without_the_model_another_language_is_unread_and_not_absent(keep, ask, settings):
    settings.MULTILINGUAL_MODEL = "off"
    keep(*FAIR)
    answer = ask("Wer leitet das Erste-Hilfe-Zelt?")
    assert (answer.answered, answer.unread) == (False, True)
    assert "other languages is turned off" in answer.text
