import pytest
from django.urls import reverse

from rooms.memory.actions import NewNote
from rooms.memory.timeline.selectors import timeline_of
from rooms.memory.timeline.subjects import passages_about, read_subject
from tests.registers.making import minutes
from tests.support import api_as, api_path, hold, run_jobs, save, signed_in, withdraw


@pytest.mark.parametrize(
    ("subject", "text", "about"),
    [
        ("rfc 12", "We read RFCs 9 and 12.", True),
        ("RFC 12", "RFC-0012 is late.", True),
        ("RFC 12", "RFC 120 needs 12 chairs. See https://example.org/rfc-12 too.", False),
        ("the roof", "Both roofs leak.", True),
        ("the roof", "The tent is waterproof, says https://example.org/roof", False),
        ("server migration", "The migration of the mail server is late.", True),
        ("server migration", "The server was down for hours while Ann lectured on bird migration.", False),
        ("?!", "What?!", False),
    ],
)
def test_a_subject_is_named_however_it_is_spelt_and_never_by_chance(subject, text, about):
    assert bool(passages_about(read_subject(subject), text).spans) is about


@pytest.mark.parametrize(
    ("subject", "kept", "left"),
    [
        ("RFC 12", "RFC 12 came up. We rejected the RFC.", " RFC 9 is next. We like the RFC."),
        ("the roof", "The roof was inspected. It leaks.", " The kitchen needs paint. It is green."),
    ],
)
def test_what_points_back_is_kept_until_the_subject_changes(subject, kept, left):
    assert passages_about(read_subject(subject), kept + left).spans == [(0, len(kept))]


@pytest.fixture
def story(project, olga):
    closing = ["The board discussed RFC 12.", "The board decided to reject the RFC.", "Lunch was late."]
    minutes(project, olga, "2024-06-04", Notes=closing)
    minutes(project, olga, "2024-01-09", Notes=["Ann presented RFC-0012 (Caching pages)."])
    minutes(project, olga, "2024-02-06", Notes=["The board discussed RFCs 9 and 12."])
    minutes(project, olga, "2024-03-05", Notes=["The board discussed RFC 12 again.", "We read RFC 120."])
    minutes(project, olga, "2024-04-02", Notes=["The board discussed RFC 12 and accepted RFC 9."])
    hold(project, olga, "RFC 12 is only held.")
    withdraw(minutes(project, olga, "2024-05-07", Notes=["RFC 12 was withdrawn in error."])[0], olga)


def test_a_timeline_is_in_day_order_with_its_own_outcomes_and_repeats_folded(project, olga, story):
    timeline = timeline_of(engagement=project, subject="RFC 12")
    assert [(moment.day.iso[5:], moment.outcome) for moment in timeline.moments] == [
        ("01-09", ""),
        ("02-06", ""),
        ("03-05", ""),
        ("04-02", ""),
        ("06-04", ""),
        ("06-04", "rejected"),
    ]
    assert timeline.latest_decision.text == "The board decided to reject the RFC."
    assert [len(run) for run in timeline.runs] == [1, 2, 1, 1, 1]
    assert timeline_of(engagement=project, subject="page caching").latest_decision.outcome == "rejected"
    assert timeline_of(engagement=project, subject="RFC 9").latest_decision.outcome == "accepted"

    page = signed_in(olga).get(reverse("registers:timeline", args=[project.id]), {"about": "RFC 12"})
    assert "Came up 2 more times, 6 February 2024 to 5 March 2024" in page.text
    moments = api_as(olga).get(api_path(project, "/timeline?about=RFC 12")).json()["moments"]
    assert [each["text"] for each in moments] == [moment.text for moment in timeline.moments]
    table = api_as(olga).get(api_path(project, "/timeline/csv?about=RFC 12")).getvalue().decode()
    assert '"2024-06-04","The board decided to reject the RFC.","decision","rejected"' in table


def test_a_lead_in_is_one_mention_however_many_items_it_has(project, olga):
    lead_in, items = "The roof was inspected. Other matters: ", ["lunch was late", "the van is sold"]
    notes = [NewNote(lead_in + each, layout={"form": "item", "lead_in": len(lead_in)}) for each in items]
    save(project, olga, *notes, source="2024-01-09.md")
    run_jobs("read_notes")
    assert [each.text for each in timeline_of(engagement=project, subject="roof").moments] == [
        "The roof was inspected."
    ]
