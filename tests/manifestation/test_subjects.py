"""Minutes are grouped by subject across meetings."""

from rooms.manifestation.selectors.material import arrangement_of
from rooms.memory.actions import NewNote
from rooms.memory.decisions.marking import mark_note
from tests.shaping.drafting import derive, draft, texts
from tests.support import acting, save

BUSINESS = {
    "January": {"Roof": "Slates came off in the storm.", "Library": "The shelves are full."},
    "February": {"Parking": "Visitors block the lane.", "Roof": "Two builders sent quotes."},
    "March": {"Roof": "The scaffold went up.", "Library": "Forty books were sold."},
}


def meet(project, person, month, business):
    title = f"Minutes of the meeting on 3 {month} 2024"
    notes = [NewNote(text, heading=[title, subject]) for subject, text in business.items()]
    return save(project, person, *notes, source=f"minutes-{month}.md")


def grouped(snapshot):
    groups = arrangement_of(snapshot)
    assert sorted(note.number for group in groups for note in group.notes) == list(range(1, snapshot.note_count + 1))
    return {group.label: [note.text for note in group.notes] for group in groups}


def test_minutes_go_by_subject_and_a_manual_keeps_its_order(project, olga):
    for month in ("March", "January", "February"):
        meet(project, olga, month, BUSINESS[month])
    manual = [NewNote(f"Check the {part} weekly.", heading=["Manual", part]) for part in ("Roof hatch", "Boiler")]
    save(project, olga, *manual, source="manual-2024-01-09.md")
    first = derive(project, olga)
    groups = grouped(first)
    assert (first.grouping, list(groups)[:4]) == ("subject", ["Roof hatch", "Boiler", "Roof", "Library"])
    assert groups["Roof"] == [each["Roof"] for each in BUSINESS.values()]
    handbook = texts(draft(project, olga))
    assert handbook[handbook.index("Roof") :][:3] == ["Roof", "3 January 2024", BUSINESS["January"]["Roof"]]

    meet(project, olga, "April", {"Roof": "The last slate was laid.", "Parking": "A sign was put up."})
    groups = grouped(derive(project, olga))
    assert groups["Roof"][-1] == "The last slate was laid."
    assert groups["Parking"] == ["Visitors block the lane.", "A sign was put up."]

    assert grouped(derive(project, olga, grouping="source"))["Boiler"] == ["Check the Boiler weekly."]
    meet(project, olga, "May", {"Roof": "It still leaks."})
    later = derive(project, olga)
    assert (later.grouping, later.group_count) == ("source", 11)


def test_a_subject_does_not_give_away_an_internal_note(project, olga):
    for month, business in BUSINESS.items():
        secret, *_ = meet(project, olga, month, {"Falcon takeover": f"We bid again in {month}."} | business)
        if month != "March":
            mark_note(engagement=project, actor=acting(olga), assertion_id=secret.assertion_id, internal=True)
    assert "Falcon takeover" in grouped(derive(project, olga))
    assert "falcon" not in str(texts(draft(project, olga, "faq"))).lower()
