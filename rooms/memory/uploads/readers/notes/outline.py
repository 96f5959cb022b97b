"""Find the structure that people type by hand: labels that are headings, checkboxes, a figure under its name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates, without_dates
from loomworks.language.negation import has_negation
from loomworks.language.obligation import obligation
from loomworks.language.periods import WEEKDAYS
from loomworks.language.times import find_times
from loomworks.language.words import STOP_WORDS
from rooms.memory.uploads.readers import limits, marks, wording
from rooms.memory.uploads.readers.blocks import BOLD_RANK, BULLET_RANK, DATE_RANK, LABEL_RANK, Block
from rooms.memory.uploads.readers.notes.headers import kind_of

# The usual parts of minutes and of decision records. Other labels are told by their shape.
SECTION = re.compile(
    r"(?:(?:key|open|new|old|other|next|meeting|general|outstanding|previous|any other) )?"
    r"(?:agenda(?: items?)?|notes?|minutes|discussions?|summary|updates?|announcements?|business|aob|matters arising"
    r"|decisions?(?: made| taken)?|resolutions?|motions?|outcomes?|actions?(?: items?| points?)?|to[- ]?dos?|tasks"
    r"|follow[- ]?ups?|steps|risks?|issues|questions?|blockers|context|background|consequences|options|attendees"
    r"|attendance|participants|apologies(?: for absence)?|topics|links|references|recordings?)",
    re.IGNORECASE,
)
OCCASION = re.compile(r"\b(?:minutes|meeting|agenda|notes|report|session|call|stand-?up|sync)\b", re.IGNORECASE)
NUMBERING = re.compile(
    r"(?:[A-Z][a-z]+ )?\(?(?:\d{1,4}(?:/\d{1,4}){1,2}\.?|\d{1,3}(?:\.\d{1,3})*[.):]?"
    r"|[A-Za-z][.)]|[IVX]+\.)\s+(?=[^\W\d])"
)
VERBS = frozenset("am are be been can could did do does had has have is was were will would only".split())  # noqa: SIM905
JOINING = frozenset("a and for from in of on other any the to with".split())  # noqa: SIM905
NAME = re.compile(r"[^\W\d_]{2}[\w ()&/'’%-]*[:：]?")
WHEN = re.compile(r"\b(?:date|time|deadline|due|next meeting)\b", re.IGNORECASE)
LEFT_OPEN = re.compile(r"\b(?:from|by|to|for|with|of)[:：]$")  # As "Apologies were accepted from:" is.
NOTHING = Block("end")


def outlined(blocks: Iterable[Block]) -> Iterator[Block]:
    tidied = list(_joined(list(_tidied(blocks))))
    scopes: list[tuple[int, int]] = []  # For each label that heads a list: its depth, and its rank.
    topic = ""  # The item that the present one is nested under, if that is only a name.
    for before, block, after in zip([NOTHING, *tidied], tidied, [*tidied[1:], NOTHING], strict=False):
        while scopes and block.kind != "code" and (block.kind != "item" or block.level <= scopes[-1][0]):
            yield Block("end", level=scopes.pop()[1])
        name = block.text.rstrip(":： ")
        if block.kind == "item":
            has_children = after.kind == "item" and after.level > block.level
            if not block.level:
                topic = (
                    name if len(name.split()) <= 6 and not (states(name) or is_section(name) or _is_date(name)) else ""
                )
            if has_children and (is_section(name) or _is_date(name)):
                if block.level and topic and not scopes:  # One topic's "Next steps" must not lose that topic.
                    scopes.append((block.level, BULLET_RANK))
                    yield Block("heading", topic, level=BULLET_RANK, locator=block.locator)
                scopes.append((block.level, BULLET_RANK + len(scopes)))
                yield Block("heading", name, level=scopes[-1][1], locator=block.locator)
            elif block.number and after.kind == "paragraph" and _heads_its_text(before, block, after):
                yield Block("heading", f"{block.number} {name}", level=block.level + BOLD_RANK, locator=block.locator)
            else:
                yield block
        elif block.kind != "paragraph" or block.speaker or len(name) > 100:
            yield block
        elif rank := _rank(before, block, after):
            if rank == LABEL_RANK and after.kind == "item" and (name != block.text or not is_section(name)):
                scopes.append((-1, rank))
            yield Block("heading", name, level=rank, bold=True, locator=block.locator)
            if not (
                is_section(name) or _is_date(name) or is_label(name) or OCCASION.search(name) or NUMBERING.match(name)
            ):
                yield block  # It may be a heading and it may be a rule, so it is kept as both.
        else:
            yield block


def is_section(text: str) -> bool:
    """Such as "Decisions", "3. Action items:" or "Risks and issues"."""
    parts = re.split(r" and | ?[&/] ?", _unnumbered(text).rstrip(":： "))
    return len(text) < 60 and all(SECTION.fullmatch(part) for part in parts)


def is_label(text: str) -> bool:
    """A name of a word or two, or of a few in title case."""
    words = _unnumbered(text).split()
    if not 0 < len(words) <= 5 or not re.fullmatch(r"[^\W\d]{2}[^\d:.!?,;|=<>\[\]]*", " ".join(words)) or states(text):
        return False
    plain = [word for word in words if word not in JOINING]
    if any(word.lower() in STOP_WORDS - JOINING for word in plain) or words[-1] in JOINING or words[0].islower():
        return False
    return len(words) <= 2 or (not text.isupper() and all(not word[0].islower() for word in plain))


def states(text: str) -> bool:
    """Whether a short line plainly says something, and so is more than a name for what follows."""
    text = _unnumbered(text)
    words = re.findall(r"[^\W\d_]+", text.lower())
    if wording.ends_sentence(text) or wording.FIELD.match(text) or text.startswith((marks.TICKED, marks.UNTICKED, "[")):
        return True
    if VERBS.intersection(words) or has_negation(text) or obligation(text):
        return True
    if len(words) > 1 and re.fullmatch(r"\w{2,}[^e]ed", words[-1]):  # "Budget approved"
        return True
    if not any(map(str.isdigit, text)) or _is_date(text):
        return False
    is_occasion = OCCASION.search(text) and "next" not in words
    return bool(find_amounts(text)) or (
        not is_occasion and bool(find_times(text) or any(found.readings[0].month for found in find_dates(text)))
    )


def _unnumbered(text: str) -> str:
    number = NUMBERING.match(text)
    is_count = number and number[0].strip().isdecimal() and text[number.end()].islower()
    return text[number.end() :] if number and not is_count and not find_dates(text[: number.end() + 12]) else text


def _is_date(text: str) -> bool:
    if (
        len(text) > 40
        or not any(map(str.isdigit, text))
        or not any(found.readings[0].month for found in find_dates(text))
    ):
        return False
    return all(
        word in WEEKDAYS or any(day.startswith(word) for day in WEEKDAYS)
        for word in re.findall(r"\w+", without_dates(text).lower())
    )


def _heads_its_text(before: Block, item: Block, after: Block) -> bool:
    """Minutes number their topics: "2. Finance", and then what was said."""
    if item.bold:
        return not after.bold and not states(item.text)
    return before.kind != "item" and (is_label(item.text) or is_section(item.text))


def _is_occasion(text: str) -> bool:
    """Such as "Minutes of the meeting on 3 March 2026"."""
    return bool(OCCASION.search(text) and find_dates(text)) and not states(text)


def _rank(before: Block, block: Block, after: Block) -> int | None:
    """The rank of the heading that a short paragraph is, if it is one."""
    name = block.text.rstrip(":： ")
    if is_section(name):
        if before.kind == "heading" and after.kind in {"heading", "end"} and name == block.text and not block.bold:
            return None  # All that its section says, as with "Type" and then "Decision".
        return block.level or BOLD_RANK if block.bold else LABEL_RANK
    if after.kind in {"heading", "end"}:
        return None
    if _is_date(name) and (block.bold or not (before.kind == "heading" or _is_short(before) or _is_date(after.text))):
        return DATE_RANK
    if before is NOTHING and block.bold and not states(name) and (_is_date(after.text) or _is_occasion(after.text)):
        return block.level or DATE_RANK - 1  # The file's title.
    if name == block.text and _is_occasion(name) and (block.bold or OCCASION.match(name)):
        return block.level or DATE_RANK
    if block.bold:
        if states(name) or (name != block.text and not is_label(name)) or len(name.split()) > 12:
            return None
        return block.level or BOLD_RANK
    if not is_label(name):
        return None
    if name != block.text:  # Before a list, it is the lead-in of each item.
        return None if after.kind == "item" else LABEL_RANK
    # A name among names, or a lone word that answers a heading, is what the file says.
    is_answer = before.kind == "heading" or _is_short(before) or _is_short(after)
    is_titled = all(not word[0].islower() for word in name.split() if word not in JOINING)
    return LABEL_RANK if (after.kind == "item" and not _is_short(before)) or (is_titled and not is_answer) else None


def _is_short(block: Block) -> bool:
    is_brief = (
        len(block.text.split()) <= 4 and not wording.ends_sentence(block.text) and not wording.FIELD.match(block.text)
    )
    return block.kind == "paragraph" and is_brief


def _tidied(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == "end":
            yield block
        elif block.kind == "row":
            cells = [(wording.tidy(name), wording.tidy(value)) for name, value in block.cells]
            if filled := [(name, value) for name, value in cells if value]:
                yield replace(block, cells=filled)
        elif block.kind == "code":
            if wording.has_words(text := wording.clean(block.text).strip("\n").rstrip()):
                yield replace(block, text=text)
        elif wording.has_words(text := wording.tidy(block.text)):
            if block.kind in {"paragraph", "item"} and (box := wording.CHECKBOX.match(text)):
                text = f"{marks.TICKED if box['ticked'] else marks.UNTICKED} {text[box.end() :]}"
                yield replace(block, kind="item", text=text, level=block.level if block.kind == "item" else 0)
            else:
                too_long = block.kind == "heading" and len(text) > limits.LABEL_CHARACTERS
                yield replace(block, text=text, kind="paragraph" if too_long else block.kind)


def _joined(blocks: list[Block]) -> Iterator[Block]:
    """A name and its value on separate lines are one statement."""
    index = 0
    while index < len(blocks):
        block, end = blocks[index], index + 1
        while end < len(blocks) and {_part(blocks[end - 1]), _part(blocks[end])} == {"words", "figure"}:
            end += 1
        if end - index > 1:
            yield from _key_figures(blocks[index:end])
        elif end < len(blocks) and _is_value_of(block, blocks[end]):
            end += 1
            while (
                end < len(blocks)
                and _is_value_of(block, blocks[end])
                and _part(blocks[end - 1]) == _part(blocks[end])
                and not blocks[end].bold
            ):
                end += 1  # Those present, one to a line.
            yield Block(
                "paragraph",
                wording.in_one_line(
                    [block.text.rstrip(":： ") + ":", *(each.text for each in blocks[index + 1 : end])]
                ),
                locator=block.locator,
            )
        else:
            yield block
        index = end


def _part(block: Block) -> str:
    if len(block.text) > 60 or not _is_short(block) or block.speaker:
        return ""
    kind = kind_of(block.text)
    return "" if kind == "words" and not NAME.fullmatch(block.text) else kind


def _key_figures(run: list[Block]) -> Iterator[Block]:
    """Names and figures by turns. With one too many, only its type can tell which way they pair."""
    start, end = 0, len(run)
    if len(run) % 2:
        first, inner, last = ((each.bold, each.level) for each in (run[0], run[2], run[-1]))
        if run[0].text.endswith(":") or last != first == inner:
            end -= 1
        elif first != inner == last and len(run) > 3:
            start = 1
        else:
            start = end
    yield from run[:start]
    for pair in zip(run[start:end:2], run[start + 1 : end : 2], strict=True):
        name, figure = pair if _part(pair[0]) == "words" else pair[::-1]
        # A bare number in plain type could be a page's.
        if figure.bold or (name is pair[0] and (name.bold or name.text[-1] in ":：" or not figure.text.isdecimal())):
            yield Block("paragraph", f"{name.text.rstrip(':： ')}: {figure.text}", locator=pair[0].locator)
        else:
            yield from pair
    yield from run[end:]


def _is_value_of(label: Block, value: Block) -> bool:
    if _is_short(label) and _is_short(value) and kind_of(value.text) in {"date", "time"} and WHEN.search(label.text):
        return _part(label) == "words"
    if label.kind in {"paragraph", "item"} and LEFT_OPEN.search(label.text) and not _is_short(label):
        return _is_short(value) and not value.bold and is_label(value.text) and not is_section(value.text)
    if not (label.text.endswith((":", "：")) and _is_short(label) and _is_short(value)) or value.text.endswith(":"):
        return False
    return not (is_section(label.text) or is_section(value.text) or (value.bold and kind_of(value.text) == "words"))
