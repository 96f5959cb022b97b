"""Documents made from minutes, through the real readers and the stored readings."""

from datetime import date
from io import BytesIO

import docx
import pytest

from loomworks.errors import Invalid
from loomworks.inference import local
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement
from rooms.memory.decisions.marking import mark_note
from rooms.memory.readings.decisions.entries import correct_entry, strike_entry
from rooms.memory.readings.selectors import entries
from rooms.memory.selectors import standing_versions
from rooms.rendering.decisions import retire_render
from rooms.rendering.documents import document_of
from rooms.rendering.materializers.formats import FORMATS
from rooms.shaping.composing.builtin import BUILT_IN
from rooms.shaping.decisions.declaring import declare_shape_type
from rooms.shaping.decisions.offers import include_note
from rooms.shaping.jobs.upgrades import queue_missing_types
from rooms.shaping.selectors import blocks_of, shape_types_of
from tests.rendering import producing
from tests.shaping.drafting import confirm, derive, draft, revise, seen, texts
from tests.shaping.minutes import MINUTES, minutes, sections
from tests.support import acting, correct, need, run_jobs, save
from tests.uploads.steps import save_all, upload


@pytest.fixture
def hall(project, olga):
    minutes(project, olga)


def note_with(project, words):
    return standing_versions(project).get(text__body__contains=words)


def mark(version, person, internal=True):
    mark_note(engagement=version.engagement, actor=acting(person), assertion_id=version.assertion_id, internal=internal)


def test_the_log_has_each_decision_with_its_day_outcome_reason_and_what_changed_it(project, olga, hall):
    deferred, paint, accepted, caterer = sections(draft(project, olga, "decision_log"))["Decisions"][1:]
    assert deferred.startswith("10 January 2024 | Deferred | ")
    assert "because the survey was late" in deferred
    assert "Later: on 10 April 2024, “" in deferred and deferred.endswith("It was decided to accept the RFC.”")
    assert accepted.startswith("10 April 2024 | Accepted | The committee discussed RFC 12 at length.")
    assert "green" in paint and "caterer" in caterer


def test_a_persons_correction_of_a_reading_reaches_the_document(project, olga, hall):
    run_jobs("read_notes")
    taken = {entry.text[-8:]: entry for entry in entries(project, "decision")}
    strike_entry(engagement=project, actor=acting(olga), entry_id=taken["n green."].id)
    correct_entry(engagement=project, actor=acting(olga), entry_id=taken["caterer."].id, subject="Summer fair")
    log = str(texts(draft(project, olga, "decision_log")))
    assert ("green" in log, "Summer fair" in log) == (False, True)


def test_a_brief_leads_with_how_its_subject_ended_and_keeps_to_it(project, olga, hall):
    shape = draft(project, olga, "one_pager", about="rfc 12")
    brief = sections(shape)
    assert "decided to accept the RFC (10 April 2024)" in brief["Where it stands"][0]
    assert "survey was late" in brief["What was decided"][0]
    assert not [words for words in ("120", "green", "band") if words in str(brief)]
    assert shape.passed_over == {"length": [note_with(project, "RFC 12.").display_number]}


def test_a_report_holds_only_its_period_with_outcomes_first(project, olga, hall):
    report = sections(draft(project, olga, "status_report", since=date(2024, 1, 1), until=date(2024, 3, 31)))
    assert list(report)[:2] == ["Summary", "Decisions"]
    assert "from 1 January 2024 to 31 March 2024" in report["Summary"][0]
    assert "20 January 2024, overdue" in report["Overdue actions"][0]
    assert "book the band" in report["Next steps"][0]
    assert "caterer" not in str(report)
    with pytest.raises(Invalid, match="must end on or after"):
        draft(project, olga, "status_report", since=date(2024, 2, 1), until=date(2024, 1, 1))


def test_an_agenda_item_is_not_reported_as_an_update_and_a_brief_has_the_risk_that_follows(project, olga):
    pond = "Dredging the village pond will cost £900. There is a risk that funding ends in March."
    minutes(project, olga, {"2024-05-08": f"## Agenda\n\n- Review of the car park lighting\n\n## Notes\n\n- {pond}"})
    report = sections(draft(project, olga, "status_report"))
    assert report["Summary"][0].endswith("1 risk and 1 agenda item.")
    assert "car park lighting" in report["On the agenda"][0]
    assert "funding ends" in sections(draft(project, olga, "one_pager", about="village pond"))["What is open"][0]


def test_the_agenda_has_what_is_open_and_what_was_put_off(project, olga, hall):
    agenda = sections(draft(project, olga, "agenda", until=date(2024, 5, 1)))
    assert [row.split(" | ")[0] for title in ("Overdue actions", "Open actions") for row in agenda[title]] == [
        "Ben",
        "Ana",
    ]
    assert len(agenda["Deferred"]) == 1 and "caterer" in agenda["Deferred"][0]
    assert "spare key" in agenda["Open questions"][0]


def test_a_timeline_is_drawn_from_its_rows(project, olga, hall):
    document = document_of(draft(project, olga, "timeline", about="RFC 12"))
    assert [(each.shown, each.is_decision) for each in document.milestones] == [
        ("10 January 2024", True),
        ("14 February 2024", False),
        ("10 April 2024", True),
    ]
    assert FORMATS["html"].materialize(document).content.count(b"<circle") == 3
    assert FORMATS["pdf"].materialize(document).content.startswith(b"%PDF")
    (picture,) = docx.Document(BytesIO(FORMATS["docx"].materialize(document).content)).inline_shapes
    assert "Timeline" in picture._inline.xpath("string(ancestor::w:p/preceding-sibling::w:p[2])")
    assert picture._inline.docPr.get("descr").startswith("A timeline from 10 January 2024")


def test_a_decision_record_is_one_row_with_its_whole_decision_and_its_context(project, olga):
    record = (
        "# 4. Queue\n\nDate: 2023-02-01\n\n## Status\n\nAccepted\n\n## Context\n\nWe need mail to survive a restart of "
        "the server.\n\n## Decision\n\nWe will use Redis.\n\nIt will keep a journal on disk.\n"
    )
    upload(project, olga, "0004-queue.md", record.encode())
    save_all(project, olga)
    assert sections(draft(project, olga, "decision_log"))["Decisions"] == [
        "1 February 2023 | Accepted | Queue: We will use Redis. It will keep a journal on disk.\n"
        "Context: We need mail to survive a restart of the server."
    ]


RECORD = """# {}

Date: {}

## Status

{}

## Context

We need one place for the settings of every site.

## Decision

The first option is the cheapest. We decided against it because it is slow.

We will keep the settings in three folders:

- common
- staging
- live
"""


def test_records_keep_their_lists_and_an_old_proposal_is_not_open_business(project, olga):
    records = [
        ("Mail", "2019-05-01", "Proposed"),
        ("Logs", "2023-01-05", "Accepted"),
        ("Hosts", "2023-02-01", "Accepted"),
    ]
    for number, each in enumerate(records):
        upload(project, olga, f"000{number}.md", RECORD.format(*each).encode())
    save_all(project, olga)
    brief = blocks_of(draft(project, olga, "one_pager", about="Hosts"))
    assert [block.text for block in brief if block.kind == "item"][:3] == ["common", "staging", "live"]
    agenda = sections(draft(project, olga, "agenda"))
    assert agenda == {
        "Matters arising from 1 February 2023": [
            "Hosts: We will keep the settings in three folders:\n• common\n• staging\n• live"
        ],
        "Older proposals whose status was never updated": ["Mail (1 May 2019)."],
    }


def test_a_board_is_spared_the_procedure_and_what_nobody_undertook(project, olga):
    need(local.fetch(local.EMBEDDER), "the embedding model")
    meeting = """
Present: Ann Lee (Chair), Raj Patel, Mo Farouk and two residents.

The minutes of the January meeting were agreed as a correct record.

The committee discussed the cellar.

The new fence is finished, and cost £{} less than the estimate.

It was agreed to buy a second mower for the cricket field. A notice will be put in the porch.

## Decisions

- Buy a second mower for the cricket field.

## Actions

- Raj to ring the dealer about delivery.
"""
    minutes(project, olga, {"2024-03-06": meeting.format(200)} | {day: MINUTES[day] for day in list(MINUTES)[:2]})
    agenda = sections(draft(project, olga, "agenda"))
    assert agenda["Matters arising from 6 March 2024"] == [
        "Buy a second mower for the cricket field.",
        "The new fence is finished, and cost £200 less than the estimate.",
    ]
    assert "dealer" in str(agenda) and "porch" not in str(agenda)
    assert "correct record" in sections(draft(project, olga, "decision_log"))["Procedural decisions"][0]


def test_an_faq_of_minutes_asks_what_was_decided(project, olga, hall):
    faq = sections(draft(project, olga, "faq"))
    (answer,) = faq["What was decided about RFC 12?"]
    assert "decided to accept" in answer and "spare key" in str(faq["What is still open?"])


def test_a_note_that_is_put_back_joins_its_table_in_order_and_follows_its_correction(project, olga, hall):
    shape = draft(project, olga, "timeline", about="RFC 12", since=date(2024, 2, 1))
    deferred = note_with(project, "survey was late")
    include_note(seen(shape, olga), number=deferred.display_number)
    assert sections(shape)["What happened"][1].startswith("10 January 2024 | Deferred | The committee discussed RFC 12")
    correct(deferred, olga, deferred.content.replace("late", "lost"))
    rows = sections(revise(shape, olga))["What happened"][1:]
    assert [row[:2] for row in rows] == ["10", "14", "10"] and rows[0].endswith("the survey was lost.")


def everything_shown(shape):
    document = document_of(shape, public=True)
    return FORMATS["html"].materialize(document).content.decode().partition("<body>")[2]


@pytest.mark.parametrize("key", ["decision_log", "status_report", "agenda", "timeline", "one_pager"])
def test_no_subject_owner_or_later_verdict_comes_from_an_internal_note(project, olga, key):
    carried = "\n## Actions\n\n- {} to draft the letter to the landlord about the lease.\n"
    days = {
        "2024-01-10": "\n## Falcon\n\nThe price is £9,000.\n\nThe committee decided to meet weekly.\n\n## Other\n\n"
        "- The committee decided to defer RFC 7.\n" + carried.format("Ben"),
        "2024-02-14": "\n- The committee decided to reject RFC 7 as fraudulent.\n" + carried.format("Zelda"),
        "2024-03-13": "\n- The committee decided to buy a kettle.\n",
    }
    minutes(project, olga, days)
    for words in ("£9,000", "fraudulent", "Zelda"):
        mark(note_with(project, words), olga)
    shown = everything_shown(draft(project, olga, key))
    assert not [words for words in ("Falcon", "9,000", "fraudulent", "eject", "Zelda") if words in shown]
    assert "RFC 7" in shown


def test_a_report_that_was_never_sent_and_a_note_that_was_internal_are_news(project, olga):
    (secret,) = save(project, olga, "The sponsor is Acme.")
    mark(secret, olga)
    save(project, olga, "The stage seats 400 people.")
    confirm(draft(project, olga, "status_report"), olga)
    save(project, olga, "The bar closes at ten.")
    unsent = producing.confirm(draft(project, olga, "status_report"), olga)
    run_jobs("produce_render")
    retire_render(engagement=project, actor=acting(olga), render_id=unsent.id, rationale="Never sent.")
    mark(secret, olga, internal=False)
    report = str(texts(draft(project, olga, "status_report")))
    assert [words in report for words in ("Acme", "bar closes", "400")] == [True, True, False]


def test_a_one_pager_of_typed_notes_leads_with_what_matters(project, olga):
    facts = ["Late books cost €0.20 a day.", "The new library building costs €495,000.", "The library opens in May."]
    save(project, olga, *facts, "Ben to order the shelves.")
    page = sections(draft(project, olga, "one_pager"))
    assert page["In brief"] == [facts[1]]
    assert page["What comes next"] == ["Ben to order the shelves."]


def test_a_declared_type_takes_its_kinds_from_the_readings(project, olga, hall):
    rules = [{"title": "Else", "takes": "rest", "limit": 2}, {"title": "To do", "takes": "plans"}, {"title": "Parking"}]
    kind = declare_shape_type(engagement=project, actor=acting(olga), fields={"name": "Digest", "sections": rules})
    digest = sections(draft(project, olga, kind.key))
    assert (len(digest["Else"]), [text[:3] for text in digest["To do"]]) == (2, ["Ben", "Ana"])
    assert digest["Parking"] == ["No saved note covers “Parking”."]


def test_the_model_writes_over_the_same_selection_and_the_reading_keeps_the_day(project, olga, hall, fake_model):
    derive(project, olga)
    run_jobs("read_notes")
    number = note_with(project, "green").display_number
    text = "The committee decided to repaint the hall green."
    statement = {"text": text, "notes": [number], "quotation": "repaint the hall"}
    fake_model.reply({"sections": [{"section": 1, "question": "", "statements": [statement]}]})
    rows = sections(draft(project, olga, "decision_log"))["Decisions"]
    assert f"10 January 2024 | Agreed | {text}" in rows
    assert "cellar" not in fake_model.prompts[-1]


def test_an_older_project_gains_the_new_types_beside_its_own_and_verifies(olga, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("rooms.shaping.actions.builtin.BUILT_IN", dict(list(BUILT_IN.items())[:-2]))
        project = create_engagement(name="Old", actor=acting(olga))
    declare_shape_type(engagement=project, actor=acting(olga), fields={"name": "Agenda", "sections": [{"title": "A"}]})
    for _ in range(2):
        queue_missing_types()
        run_jobs("add_built_in_types")
    assert [(each.name, each.built_in_key) for each in shape_types_of(project)][-3:] == [
        ("Agenda", ""),
        ("Agenda (built in)", "agenda"),
        ("Timeline", "timeline"),
    ]
    assert verify_engagement(project).problem is None


def test_a_report_names_its_period_and_an_agenda_its_meetings(project, olga):
    text = "- Ben to send the quotes by the next meeting, and Ana by 3 June."
    minutes(project, olga, {"2024-05-08": f"{text}\n\n## Next meeting\n\nWednesday 12 June at 7.30pm"})
    report = draft(project, olga, "status_report", since=date(2024, 4, 1), until=date(2024, 6, 30))
    assert report.title == f"{project.name}: Status report, 1 April to 30 June 2024"
    assert texts(draft(project, olga, "agenda"))[:2] == [
        "This agenda follows the meeting of 8 May 2024.",
        "It is for the next meeting, set for 12 June 2024.",
    ]


def test_a_flag_on_a_whole_projects_timeline_says_what_was_accepted(project, olga):
    minutes(project, olga, {"2024-03-05": "The board approved new bunting.", "2024-04-02": "The board rejected RFC 9."})
    first, _ = document_of(draft(project, olga, "timeline")).milestones
    assert "bunting" in first.label
