"""What a message says, without its greeting, its sign-off and its signature."""

import re
from dataclasses import replace

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.units import MONEY
from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block, Source

GREETING = re.compile(
    r"(?i:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|morning(?!:)"
    r"|hallo|liebe[rs]?|sehr geehrte[rs]?"
    r"|guten (?:tag|morgen)|bonjour|salut|ch[eè]re?s?|hola|estimad[oa]s?|ciao|beste)"
    r"(?: (?:all|both|everyone|everybody|team|folks|there|colleagues|friends|members|and|or|&"
    r"|und|zusammen|à tous|a todos|(?:Mrs?|Ms|Dr|Prof)\.|[A-ZÀ-Þ][\w'’-]*)){0,5}(?:\s*[,!:]\s*|\s+[-–—]\s+|\.?$)"
    r"|(?:All|Team|Folks|Everyone|Colleagues),$"
)
SIGN_OFF = re.compile(
    r"(?i:(?:(?:many |with )?thanks|thank you)(?: again| all| so much| very much| in advance)?"
    r"(?: (?:and|&) (?:\w+ )?regards)?"
    r"|(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|cheers|(?:all the )?best|warmly|br"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|(?:mit freundlichen|viele|beste|liebe) gr[üu](?:ß|ss)en?|danke"
    r"|(?:bien )?cordialement|merci|saludos|un saludo|gracias|met vriendelijke groet(?:en)?)"
    r"(?:[,.!]?|[,.!] (?P<name>[A-ZÀ-Þ][\w'’.-]*(?: [A-ZÀ-Þ][\w'’.-]*){0,2}))"
)
LAST_WORDS = re.compile(r"(?<=[.!?]) ([^.!?]{1,30}, [^.!?]{1,30})$")
DEVICE = re.compile(r"(?:Sent from (?:my [\w ]{1,25}|(?:Outlook|Mail|Yahoo Mail|Gmail)\b.*)|Get Outlook for .*)\.?")
POSTSCRIPT = re.compile(r"P\.? ?P?\.? ?S\b|N\.?B\b", re.IGNORECASE)
SMALL_PRINT = re.compile(
    r"intended (?:solely |only )?(?:for the (?:use|addressee|named)|recipient)|received (?:this|it)\b.{0,30} in error"
    r"|(?:e-?mail|message)\b.{0,60} confidential|registered (?:in|office|charity)|unsubscribe|before printing",
    re.IGNORECASE,
)
SIGNATURE_LINES = 12


def what_it_says(blocks: list[Block], sender: str, source: Source) -> list[Block]:
    lines = [(index, line.strip()) for index, block in enumerate(blocks) for line in block.text.split("\n")]
    lines = [(index, line) for index, line in lines if line and blocks[index].kind in {"paragraph", "item"}]
    kept = dict(enumerate(line for _, line in lines))
    if lines and (greeting := GREETING.match(lines[0][1])):
        kept[0] = kept[0][greeting.end() :]
    if lines and (ending := LAST_WORDS.search(kept[len(lines) - 1])) and SIGN_OFF.fullmatch(ending[1]):
        kept[len(lines) - 1] = kept[len(lines) - 1][: ending.start()]
    start = _signature_start([line for _, line in lines], sender)
    in_postscript = False
    for place, (index, line) in enumerate(lines):
        in_postscript = in_postscript or (place > start and bool(POSTSCRIPT.match(line)))
        whole = " ".join(blocks[index].text.split()) if place >= start else ""
        says_more = place > start + 1 and (blocks[index].kind == "item" or _is_prose(line, blocks[index].text))
        if DEVICE.fullmatch(line) or (
            place >= start and (SMALL_PRINT.search(whole) or not (in_postscript or says_more))
        ):
            kept[place] = ""
    source.left_out += [line for place, (_, line) in enumerate(lines) if kept[place] != line]
    if start < len(lines):  # A signature can be laid out as a table.
        tables = [
            block
            for block in blocks[lines[start][0] :]
            if 0 < len(block.rows) < 8 and _name_words(sender) & _name_words(_table_text(block))
        ]
        source.left_out += map(_table_text, tables)
        blocks = [Block("paragraph") if block in tables else block for block in blocks]
    texts: dict[int, list[str]] = {}
    for place, (index, _) in enumerate(lines):
        texts.setdefault(index, []).append(kept[place])
    return [
        replace(block, text="\n".join(texts[index]).strip()) if index in texts else block
        for index, block in enumerate(blocks)
    ]


def _signature_start(lines: list[str], sender: str) -> int:
    for place, line in enumerate(lines):
        before, following = lines[place - 1] if place else ":", "".join(lines[place + 1 : place + 2])
        rest = [each for each in lines[place + 1 : place + 4 * SIGNATURE_LINES] if len(each) < 60]
        if len(rest) > SIGNATURE_LINES or (before.endswith(":") and line != "--"):
            continue
        if line == "--":
            return place
        sign_off = SIGN_OFF.fullmatch(line)
        if sign_off and (sign_off["name"] or not following or _is_name(following) or DEVICE.fullmatch(following)):
            return place
        # The sender's name could also be one of a list.
        if (
            _is_name(line)
            and _name_words(line) <= _name_words(sender)
            and not (before.istitle() and before[-1].isalpha())
        ):
            return place
    return len(lines)


def _name_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.partition("@")[0].lower()))


def _table_text(block: Block) -> str:
    return " ".join(cell.text for row in block.rows for cell in row.filled)


def _is_name(line: str) -> bool:
    name = re.split(r" \| |, | \(", line.lstrip("-–— "))[0]
    return line == "--" or (
        len(name.split()) <= 4
        and bool(re.fullmatch(r"[^\W\d][^\d:!?]*", name))
        and (name.istitle() or " " not in name or not wording.ends_sentence(name))
    )


def _is_prose(line: str, paragraph: str) -> bool:
    """After the sign-off, sentences, dates and sums are an afterthought and not part of the signature."""
    if find_dates(line) or any(amount.unit.dimension == MONEY for amount in find_amounts(line)):
        return True
    if wording.ends_sentence(line) and len(line.split()) > 3 and not line.istitle():
        return True
    return wording.ends_sentence(paragraph.strip()) and len(paragraph.strip().split("\n")[0]) > 50
