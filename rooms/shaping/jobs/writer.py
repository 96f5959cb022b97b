"""What is said to the model when it writes a draft."""

from loomworks.inference.comparison import Excerpt
from loomworks.inference.comparison.statements import Cited, check_statements
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model
from loomworks.teams.briefs.selectors import brief_parts
from rooms.manifestation.organising.keyed import Unusable
from rooms.manifestation.organising.material import Note
from rooms.shaping.composing.prose import Commission, Statement, Writing
from rooms.shaping.models import Shape

SYSTEM = """You write the sections of a professional document from a project's saved notes, in the voice of its brief \
and in the language of the notes.
A section is a list of statements. A statement is one to three plain sentences, with no markup and no note numbers in \
its text. It lists the numbers of the notes that it rests on, and one quotation copied exactly from one of them.
Say only what those notes say. Keep their names, numbers, dates and negations, and stay close to their words: a \
statement that fails a check against its notes is thrown away. Use only the notes that a section lists.
Write one statement for each decision, action or day, and leave out the day of the meeting: it is added afterwards.
If nothing belongs in a section, give it no statements; never fill it. A section marked complete must cover all of its \
own notes. Where a section's title is a question, you may put a more natural wording of it in `question`; otherwise \
leave `question` empty. Follow the recipe and the feedback on style, length and emphasis only."""


def write(shape: Shape, feedback: list[str], commissions: list[Commission]) -> Writing:
    kind = shape.shape_type
    lines = [as_data("document", kind.description, type=kind.name, reader=kind.reader), *_brief(shape)]
    if shape.shaping.instructions:
        lines.append(as_data("recipe", shape.shaping.instructions))
    lines += [as_data("feedback", each) for each in feedback]
    notes = dict.fromkeys(note for commission in commissions for note in commission.notes)
    lines += [as_data("note", note.text, number=note.number, force=note.force) for note in notes]
    lines += [_section(commission) for commission in commissions]
    try:
        return ask_model(
            person=shape.requested_by,
            purpose="draft",
            system=SYSTEM,
            prompt="\n".join(lines),
            schema=Writing,
            max_tokens=16_000,
        ).value
    except ModelFailure as failure:
        raise Unusable(failure.message) from failure


def which_pass(shape: Shape, offered: list[tuple[Statement, list[Note]]]) -> list[bool]:
    cited = [
        Cited(statement.text, statement.quotation, [Excerpt(note.text, note.heading) for note in notes])
        for statement, notes in offered
    ]
    return [fault is None for fault in check_statements(cited, person=shape.requested_by)]


def _brief(shape: Shape) -> list[str]:
    parts = brief_parts(engagement=shape.engagement)
    return [as_data("brief", text, part=part) for part, text in parts.items() if text]


def _section(commission: Commission) -> str:
    section = commission.section
    return as_data(
        "section",
        section.title,
        number=commission.number,
        holds=section.holds,
        complete=section.complete,
        notes=" ".join(str(note.number) for note in commission.notes),
    )
