"""The status report: its period and nothing else, with outcomes before discussion."""

from dataclasses import replace
from datetime import date

from loomworks.language.dates import long_date
from loomworks.text import counted
from rooms.memory.readings.vocabulary import EntryState, Kind
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.entry_forms import (
    DAY,
    OUTCOME,
    OWNER,
    RAISED,
    SUBJECT,
    Detail,
    as_entry_points,
    as_register,
    due,
)
from rooms.shaping.composing.folding import folded
from rooms.shaping.composing.parts import Line, Material, News, Period, Present, Section
from rooms.shaping.composing.passages import line_of, shortened
from rooms.shaping.composing.presenting import as_paragraphs
from rooms.shaping.composing.registers import (
    can_be_counted,
    decisions,
    discussion,
    entry_lines,
    in_order,
    is_on_an_agenda,
    with_later_verdict,
)
from rooms.shaping.composing.salience import Salience

# Up to this many notes are all reported. Past it, each section keeps its most telling lines.
REPORT_IN_FULL = 40
MOST_DECISIONS, IN_A_SECTION, OTHER_UPDATES = 40, 12, 7
LONGEST_UPDATE = 70
DONE = Detail(
    "Done",
    lambda line: long_date(line.entry.ended_on) if line.entry and line.entry.ended_on else "",
    "{text} (Done {cell})",
)


def compose(material: Material) -> list[Section]:
    news = material.news
    assert news is not None
    fresh = replace(
        material,
        groups=[
            replace(group, notes=[note for note in group.notes if note.id in news.new]) for group in material.groups
        ],
        beyond=[*material.beyond, *(note for note in material.notes if note.id not in news.new)],
    )
    corrections = [line_of(material, note, [(0, len(note.text))]) for note in material.notes if note.id in news.revised]
    salience, in_full = Salience(fresh), len(fresh.notes) <= material.scaled(REPORT_IN_FULL)
    left_out: list[Line] = []

    def best(lines: list[Line], count: int = IN_A_SECTION, *, latest: bool = False) -> list[Line]:
        count = len(lines) if in_full else material.scaled(count)
        kept = lines[-count:] if latest else salience.best(lines, count)
        chosen = set(map(id, kept))
        left_out.extend(line for line in lines if id(line) not in chosen)
        return kept

    taken = [with_later_verdict(line) for line in decisions(fresh, words=60)]
    done, overdue, coming = _actions(fresh, news)
    records = DecisionRecords(fresh, fresh.notes).files
    talk = [line for line in discussion(fresh) if line.notes[0].source_id not in records]
    if not in_full:
        talk = [shortened(line, LONGEST_UPDATE) for line in talk if not is_on_an_agenda(line)]
    talk = folded(talk, across_days=True)
    progress = [line for line in talk if material.reading(line.notes[0]).reports]
    other = [line for line in talk if not material.reading(line.notes[0]).reports]
    # A title or a fragment tells an outside reader nothing.
    whole = [line for line in other if in_full or (line.text.endswith(".") and len(line.notes) < 3)]
    risks, questions = (
        [line for line in entry_lines(fresh, kind) if in_full or (line.entry and line.entry.is_open_on(material.today))]
        for kind in (Kind.RISK, Kind.QUESTION)
    )
    tasks = as_register((OWNER,), "Action", (RAISED, due(material.today)), known=material.about)

    def dated(name: str, *details: Detail) -> Present:
        return as_register((DAY, *details), name, known=material.about)

    parts = [
        ("Decisions", best(taken, MOST_DECISIONS, latest=True), dated("Decision", SUBJECT, OUTCOME)),
        ("Progress", best(progress), dated("Update")),
        ("Actions completed", best(done, latest=True), as_register((OWNER,), "Action", (DONE,), known=material.about)),
        ("Overdue actions", overdue, tasks),
        ("Next steps", best(coming, latest=True), tasks),
        ("Risks and problems", best(risks, latest=True), dated("Risk")),
        ("Open questions", best(questions, latest=True), dated("Question")),
        ("Other updates" if in_full else "Also discussed", best(whole or other, OTHER_UPDATES), dated("Update")),
    ]
    sections = [
        Section(title, lines, present, holds=title.lower(), optional=True, complete=True)
        for title, lines, present in parts
    ]
    material.pass_over([*salience.ranked(left_out), *other])
    counts = {
        "decision": len(taken),
        "completed action": len(done),
        "overdue action": len(overdue),
        "open action": len(coming),
        "risk": len(risks),
        "open question": len(questions),
        "update": len(talk) if in_full else 0,
        "correction": len(corrections),
        "withdrawal": len(news.withdrawn),
    }
    summary = Section("Summary", [], as_paragraphs, opening=_summary(fresh, news, counts, bool(left_out)))
    if not (talk or any(counts.values())):
        return [summary, Section("Changes", [], as_paragraphs, holds="any change in this period")]
    replaces = "What follows replaces what was recorded before." if corrections else ""
    corrections = [replace(line, when=material.reading(line.notes[0]).stated_day) for line in corrections]
    return [
        summary,
        *sections,
        Section("Corrections", corrections, as_entry_points, optional=True, complete=True, opening=replaces),
        Section("Withdrawn", [], as_paragraphs, optional=True, opening=_withdrawn(news.withdrawn)),
    ]


def _actions(material: Material, news: News) -> tuple[list[Line], list[Line], list[Line]]:
    """Done, overdue and still to come. An earlier action counts if it ended, fell due or came up in the period."""
    since, today = material.period.since or news.since or date.min, material.today
    done, overdue, coming = [], [], []
    for line in entry_lines(material, Kind.ACTION, [*material.notes, *material.beyond]):
        entry = line.entry
        if entry is None or (line.day and line.day > today):
            continue
        is_new = any(note.id in news.new for note in (*line.notes, *entry.mentions))
        if entry.is_overdue_on(today):
            if is_new or not material.period.since or (entry.due_on and entry.due_on >= since):
                overdue.append(line)
        elif entry.is_open_on(today):
            coming += [line] * is_new
        elif entry.state == EntryState.DONE and (is_new or (entry.ended_on and entry.ended_on >= since)):
            done.append(line)
    return in_order(done), overdue, coming


def _summary(material: Material, news: News, counts: dict[str, int], is_a_selection: bool) -> str:
    since = material.period.since or news.since
    which = "This report" if since or material.period else "This first report"
    span = f"{'the period ' if since and since != material.today else 'the record '}{Period(since, material.today)}"
    told = ", ".join(counted(count, name) for name, count in counts.items() if count and can_be_counted(material))
    ending = f": {told}." if told else "." if material.notes else ": nothing changed."
    return f"{which} covers {span}{ending}" + " The main points are given here." * is_a_selection


def _withdrawn(places: list[str]) -> str:
    if not places:
        return ""
    named = "; ".join(places[:20]) + (f"; and {len(places) - 20:,} more" if len(places) > 20 else "")
    return f"Withdrawn since we last reported, and no longer to be relied on: {named}."
