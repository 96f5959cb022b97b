"""Excerpts from a section of a document. A list or a sample stays with the sentence that leads into it."""

from loomworks.language.sentences import sentences
from rooms.manifestation.organising.material import Note, continues
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.wording import cues_in, outcome_of
from rooms.memory.readings.vocabulary import Outcome
from rooms.shaping.composing.parts import Line
from rooms.shaping.composing.passages import ELLIPSIS, shortened, word_count
from rooms.shaping.composing.presenting import cells_of
from rooms.shaping.composing.statements import LEANS_BACK, tidy

LONGEST_CODE = 80  # In characters. A longer sample does not belong in a table's cell.
A_LINE = 3  # The room, in words, that a line of a list or a sample takes besides its own.
BULLET, SAMPLE = "• ", "[sample in the record]"
Passage = list[Note]


def parts_of(notes: list[Note]) -> list[Passage]:
    parts: list[Passage] = []
    for note in notes:
        last = parts[-1][-1] if parts else None
        if _is_a_long_sample(note) and last and last.form == "item" and not last.text.endswith(":"):
            continue  # It illustrates a list, which can do without it.
        is_led_into = last and (last.text.endswith(":") or (note.lead_in and last.text.endswith(note.lead_in)))
        if last and (continues(last, note) or is_led_into or note.form == "code"):
            parts[-1].append(note)
        else:
            parts.append([note])
    return parts


def opening_parts(parts: list[Passage], deciding: list[Note], words: int) -> list[Passage]:
    """As far as they fit, and always with those that decide."""
    kept = []
    for part in parts:
        words -= sum(word_count(tidy(note.body)) + A_LINE * (note.body.count("\n") + len(part[1:2])) for note in part)
        if words >= 0 or any(note in deciding for note in part):
            kept.append(part)
    return kept or parts[:1]


def main_part(parts: list[Passage], deciding: list[Note], title: str) -> Passage:
    """The first that decides what the title names, can be told without its code, and is no option turned down."""
    named = set(stems(title))

    def weight(at: int) -> float:
        part = parts[at]
        share = len(named & part[0].stems) / max(len(named), 1)
        is_whole = not any(map(_is_a_long_sample, part)) and not LEANS_BACK.match(part[0].text)
        outcomes = {outcome_of(said, cue.at) for said in sentences(part[0].body) for cue in cues_in(said)}
        return any(note in deciding for note in part) + share + is_whole - 2 * (Outcome.REJECTED in outcomes) - at / 8

    return parts[max(range(len(parts)), key=weight)]


def as_text(parts: list[Passage], words: int | None = None) -> tuple[str, list[Note]]:
    """With a line for each item, and the notes that it has. A list that is cut says so."""
    text, used = "", list[Note]()
    for part in parts:
        for at, note in enumerate(part):
            said = _said(note, part[at - 1] if at else None)
            if words and at > (part[0].form != "item") and word_count(text + said) > words:
                return f"{text.rstrip()}{ELLIPSIS}".strip(), used
            if words and len(part) == 1 and note.form == "paragraph":
                said = shortened(Line(said, (note,)), words).text
            follows_a_list = not at and used and used[-1].form != "paragraph"
            text += "\n" + said.strip() if follows_a_list else said
            used.append(note)
    return text.strip(), used


def _said(note: Note, before: Note | None) -> str:
    if note.form == "code":
        return f" {SAMPLE}" if _is_a_long_sample(note) else " " + " ".join(note.text.split())
    if note.form == "row" and note.layout.get("cells"):
        cells = cells_of(note)
        opening = "" if before else tidy(note.text[: note.layout["cells"][0][0]])
        row = ": ".join(value for _, value in cells) if len(cells) < 3 else "; ".join(map(": ".join, cells))
        return f" {opening}\n{BULLET}{tidy(row)}".replace(" \n", "\n")
    if note.form == "item":
        opening = tidy(note.lead_in) if not before else ""
        return f" {opening}\n{'– ' if note.layout.get('depth') else BULLET}{_in_its_own_case(note.body)}".replace(
            " \n", "\n"
        )
    return f" {tidy(note.text)}"


def _in_its_own_case(item: str) -> str:
    """An item may be a path or a command."""
    return item[:1] + tidy(item)[1:]


def _is_a_long_sample(note: Note) -> bool:
    return note.form == "code" and len(note.text) > LONGEST_CODE
