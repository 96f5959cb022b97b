"""The status report: its period and nothing else, with outcomes before discussion."""

import math
from collections import defaultdict
from dataclasses import replace
from datetime import date

from loomworks.language.dates import long_date
from loomworks.text import counted
from rooms.memory.readings.reader.subjects import subject_key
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
    matter_of,
)
from rooms.shaping.composing.folding import folded
from rooms.shaping.composing.history import titled, without_repeated_titles
from rooms.shaping.composing.parts import Line, Material, News, Period, Present, Section
from rooms.shaping.composing.passages import line_of, shortened
from rooms.shaping.composing.presenting import as_bullets, as_paragraphs
from rooms.shaping.composing.registers import (
    can_be_counted,
    decisions,
    discussion,
    entry_lines,
    in_order,
    is_on_an_agenda,
    is_undertaken,
    listing_actions,
    open_entries,
    with_later_verdict,
)
from rooms.shaping.composing.salience import Salience, are_alike
from rooms.shaping.composing.statements import LEANS_BACK
from rooms.shaping.composing.substance import Substance

# Up to this many notes are all reported. Past it, each section keeps its most telling lines.
REPORT_IN_FULL = 40
MOST_DECISIONS, IN_A_SECTION, UPDATES, MATTERS = 40, 12, 8, 8
LONGEST_UPDATE = 55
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
        terse=len(news.new) > material.scaled(REPORT_IN_FULL),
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

    taken = [with_later_verdict(line) for line in decisions(fresh, words=LONGEST_UPDATE)]
    done, overdue, coming = _actions(fresh, news)
    talk = discussion(fresh)

    def is_only_a_topic(line: Line) -> bool:
        return is_on_an_agenda(line) and not (in_full and material.reading(line.notes[0]).reports)

    agenda = folded(list(filter(is_only_a_topic, talk)), across_days=True) if in_full else []
    talk = [line if in_full else shortened(line, LONGEST_UPDATE) for line in talk if not is_only_a_topic(line)]
    said, talk = talk, folded(talk, across_days=True)
    substance = Substance(in_order([*taken, *talk, *agenda]))
    material.pass_over(line for line in (*taken, *talk, *agenda) if substance.is_procedure(line))
    taken, talk, agenda = map(substance.business, (taken, talk, agenda))
    told = [line for line in talk if substance.tells(line)]
    if in_full:
        progress = [line for line in told if material.reading(line.notes[0]).reports]
    else:
        progress = _most_telling(told, substance, salience, material.scaled(UPDATES))
    shown = set(map(id, progress))
    other = [line for line in talk if id(line) not in shown]
    left_out += [] if in_full else other
    records = DecisionRecords(fresh, fresh.notes).files  # The risks that a record weighs are part of its reasoning.
    risks, questions = (
        [
            line
            for line in (entry_lines if in_full else open_entries)(fresh, kind)
            if line.notes[0].source_id not in records
        ]
        for kind in (Kind.RISK, Kind.QUESTION)
    )
    tasks = as_register((OWNER,), "Action", (RAISED, due(material.today)), known=material.about)

    def dated(name: str, *details: Detail) -> Present:
        return as_register((DAY, *details), name, known=material.about)

    parts = [
        ("Decisions", best(taken, MOST_DECISIONS, latest=True), dated("Decision", SUBJECT, OUTCOME)),
        ("Progress" if in_full else "Progress and news", progress, dated("Update")),
        ("Actions completed", best(done, latest=True), as_register((OWNER,), "Action", (DONE,), known=material.about)),
        ("Overdue actions", overdue, tasks),
        ("Next steps", best(coming, latest=True), tasks),
        ("Risks and problems", best(risks, latest=True), dated("Risk")),
        ("Open questions", best(questions, latest=True), dated("Question")),
        ("Other updates", other if in_full else [], dated("Update")),
        ("On the agenda", agenda, dated("Item")),
        (
            "Also discussed",
            []
            if in_full
            else _matters(substance.business(said), [*taken, *progress, *done, *overdue, *coming], material),
            as_bullets,
        ),
    ]
    sections = [
        Section(title, without_repeated_titles(lines), present, holds=title.lower(), optional=True, complete=True)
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
        "agenda item": len(agenda),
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


def _most_telling(lines: list[Line], substance: Substance, salience: Salience, count: int) -> list[Line]:
    chosen: list[Line] = []
    sentences = [line for line in lines if _stands_alone(line)] or lines
    for line in sorted(sentences, key=lambda line: -substance.news(line) * math.sqrt(salience.of(line))):
        if len(chosen) < count and not any(are_alike(line, other) or _are_of_one_item(line, other) for other in chosen):
            chosen.append(line)
    return in_order(chosen)


def _stands_alone(line: Line) -> bool:
    """As a row of a table does not, nor an item that opens with a link to something else."""
    note = line.notes[0]
    is_a_reference = note.lead_in and any(link[0] == note.layout["lead_in"] for link in note.layout.get("links", ()))
    return note.form != "row" and not is_a_reference and not LEANS_BACK.match(line.text)


def _are_of_one_item(line: Line, other: Line) -> bool:
    return bool(line.subject) and (line.subject, line.when) == (other.subject, other.when)


def _matters(talk: list[Line], told: list[Line], material: Material) -> list[Line]:
    """What else came up, by name, the most frequent first. It is for minutes, whose talk is too much to quote."""
    matters: dict[tuple[str, bool], list[Line]] = defaultdict(list)
    covered = {subject_key(matter_of(line)) for line in told} | {subject_key(material.about)}
    for line in talk:
        if line.when and _stands_alone(line) and (name := subject_key(matter_of(line))) and name not in covered:
            matters[name, line.notes[0].internal].append(line)
    days = {key: sorted({line.when for line in own if line.when}) for key, own in matters.items()}
    found = []
    for key in sorted(matters, key=lambda key: (-len(days[key]), -len(matters[key])))[: material.scaled(MATTERS)]:
        own, last = matters[key], days[key][-1]
        when = (
            f"{len(days[key])} meetings, the last {'on' if last.is_exact else 'in'} {last}" if days[key][1:] else last
        )
        notes = tuple({line.when: line.notes[0] for line in own}.values())
        found.append(Line(f"{titled(own)} ({when})", notes, context=own[-1].context))
    return found


def _actions(material: Material, news: News) -> tuple[list[Line], list[Line], list[Line]]:
    """Done, overdue and still to come. An earlier action counts if it ended, fell due or came up in the period."""
    since, today = material.period.since or news.since or date.min, material.today
    done, overdue, coming = [], [], []
    with_lists, records = listing_actions(material), DecisionRecords(material, material.notes).files
    for line in entry_lines(material, Kind.ACTION, [*material.notes, *material.beyond]):
        entry = line.entry
        if entry is None or (line.day and line.day > today):
            continue
        is_an_aside = line.notes[0].source_id in records and not entry.owner and not entry.vouched_for
        if material.terse and (is_an_aside or not is_undertaken(line, with_lists)):
            material.pass_over([line] if line.notes[0].id in news.new else [])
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
    told = [counted(count, name) for name, count in counts.items() if count and can_be_counted(material)]
    listed = " and ".join(filter(None, (", ".join(told[:-1]), *told[-1:])))
    ending = f": {listed}." if told else "." if material.notes else ": nothing changed."
    return f"{which} covers {span}{ending}" + " The main points are given here." * is_a_selection


def _withdrawn(places: list[str]) -> str:
    if not places:
        return ""
    named = "; ".join(places[:20]) + (f"; and {len(places) - 20:,} more" if len(places) > 20 else "")
    return f"Withdrawn since we last reported, and no longer to be relied on: {named}."
