"""WebVTT, SubRip and meeting programs' transcripts. Cues are joined into a speaker's turn, with the time it began."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile
from rooms.memory.uploads.readers.decoding import text_of

TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d\d?)(?:[.,]\d+)?"
TIMING = re.compile(rf"^[ \t]*{TIME}[ \t]*-->.*$", re.MULTILINE)
NAME_AND_TIME = re.compile(rf"^(?P<name>[^\W\d][^\n:]{{0,50}}?)(?: {{2,8}}|\t){TIME} *$", re.MULTILINE)
VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
STYLING = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\an?\d+\}", re.IGNORECASE)
NAMED = re.compile(r"(?P<turn>>>\s*|-\s*)?(?P<name>[^:：!?]{1,60}?)\s?(?::(?:\s+|$)|：\s*)")
NEW_VOICE = re.compile(r">>\s*|-\s+")
NOT_NAMES = {"note", "question", "answer", "warning", "example", "remember", "first", "second", "next", "action"}
PARTICLES = {"de", "van", "von", "der", "da", "la", "al", "bin"}
TURN_CHARACTERS = 500
TURN_SECONDS = 120


class Cue(NamedTuple):
    start: int
    lines: list[str]


@dataclass
class Turn:
    speaker: str
    start: int
    text: str

    def block(self) -> Block:
        time = f"{self.start // 3600:02}:{self.start // 60 % 60:02}:{self.start % 60:02}"
        return Block("paragraph", self.text, speaker=self.speaker, locator=f"{self.speaker} at {time}".strip())


def read_transcript(source: Source) -> Iterator[Block]:
    text = text_of(source)
    if not TIMING.search(text):
        raise UnreadableFile("It has no timed lines, such as 00:01:02.000 --> 00:01:05.000.")
    cues = list(_cues(text))
    source.plain += [(f"at {cue.start} s", _shown(line)) for cue in cues for line in cue.lines]
    return _turns(cues, source)


def with_turns(blocks: list[Block], source: Source) -> list[Block]:
    """A document's blocks, with the transcript in it, if it is one, as turns."""
    timed = [
        index for index, block in enumerate(blocks) if TIMING.search(block.text) or NAME_AND_TIME.search(block.text)
    ]
    rest = blocks[timed[0] :] if timed else []
    if (
        len(timed) < 2
        or len(timed) < len(rest) / 6
        or any(block.kind not in {"paragraph", "item"} for block in rest if block.text or block.rows)
    ):
        return blocks
    text = "\n".join(f"{block.number} {block.text}".strip() for block in rest if block.text.strip())
    if not TIMING.search(text):
        names = [found["name"] for found in NAME_AND_TIME.finditer(text)]
        if len(set(names)) == len(names) or not all(map(_is_name, names)):  # A timetable, where no name comes again.
            return blocks
        source.left_out += [found[0] for found in NAME_AND_TIME.finditer(text)]
        text = NAME_AND_TIME.sub(lambda found: f"{found[2] or 0}:{found[3]}:{found[4]} -->\n<v {found['name']}>", text)
    source.left_out += [found[0] for found in TIMING.finditer(text)] + re.findall(r"(?m)^\d+$", text)
    opening, _, _ = text.partition(next(TIMING.finditer(text))[0])
    return [*blocks[: timed[0]], Block("paragraph", opening), *_turns(list(_cues(text)), source)]


def _turns(cues: list[Cue], source: Source) -> Iterator[Block]:
    turn: Turn | None = None
    for said in _utterances(_with_voices(cues)):
        source.left_out.append(said.speaker)
        if turn and turn.speaker == said.speaker:
            long = len(turn.text) > TURN_CHARACTERS or said.start - turn.start > TURN_SECONDS
            if not (long and wording.ends_sentence(turn.text)) and len(turn.text) < 2 * TURN_CHARACTERS:
                turn.text = wording.join_lines(turn.text, said.text)
                continue
        if turn:
            yield turn.block()
        turn = said
    if turn:
        yield turn.block()


def _cues(text: str) -> Iterator[Cue]:
    timings = list(TIMING.finditer(text))
    rolling = "<c>" in text  # Automatic captions repeat each line as it scrolls up.
    shown: list[str] = []
    for timing, end in zip(timings, [*(timing.start() for timing in timings[1:]), len(text)], strict=True):
        lines = [line.strip() for line in text[timing.end() : end].split("\n")[1:]]
        if end < len(text):
            # The line just above the next timing is that cue's number or name.
            lines = lines[:-1]
            if len(lines) > 1 and (not lines[-2] or lines[-1].isdecimal()):
                lines = lines[:-1]
        first, *others = "\n".join(lines).split("\n\n")
        spoken = [first, *(group for group in others if not re.match(r"\n*(?:NOTE|STYLE|REGION)\b", group))]
        lines = [line for group in spoken for line in group.split("\n") if line]
        hours, minutes, seconds = (int(part or 0) for part in timing.groups())
        yield Cue(hours * 3600 + minutes * 60 + seconds, [line for line in lines if _shown(line) not in shown])
        shown = list(map(_shown, lines)) if rolling else []


def _with_voices(cues: list[Cue]) -> list[Cue]:
    """Names on a line of their own, or before a colon, as voice tags. A file that has tags names no one otherwise."""
    cues = [cue for cue in cues if cue.lines]
    if any(VOICE.search(line) for cue in cues for line in cue.lines):
        return cues
    firsts = [_shown(cue.lines[0]) for cue in cues]
    if all(len(cue.lines) > 1 for cue in cues) and all(
        _is_name(first) and not NAMED.match(first) and not wording.ends_sentence(first) for first in firsts
    ):
        return [Cue(cue.start, [f"<v {first}>", *cue.lines[1:]]) for cue, first in zip(cues, firsts, strict=True)]
    labels = [named["name"] for first in firsts if (named := NAMED.match(first))]
    # Where nearly every cue has a label, a program wrote them, and they are whatever people called themselves.
    all_named = len(labels) >= max(2, 0.8 * len(cues))
    names = {label for label in labels if _is_name(label) or (all_named and len(label.split()) <= 8)}
    voiced, speaker, said = [], "", "."
    for cue in cues:
        lines = []
        for index, line in enumerate(map(_shown, cue.lines)):
            named = NAMED.match(line)
            if named and (named["name"] in names or (named["turn"] and _is_name(named["name"]))):
                speaker, line = named["name"], line[named.end() :]
            elif NEW_VOICE.match(line) or (index == 0 and wording.ends_sentence(said)):
                speaker = ""
            lines.append(f"<v {html.escape(speaker) or ' '}>{html.escape(line)}")
            said = line
        voiced.append(Cue(cue.start, lines))
    return voiced


def _utterances(cues: list[Cue]) -> Iterator[Turn]:
    for cue in cues:
        speaker = ""
        for part in filter(None, re.split(r"(?=<v[\s.])|(?<=</v>)", "\n".join(cue.lines))):
            voice = VOICE.match(part)
            speaker = html.unescape(voice[1]).strip() if voice else ""
            for line in filter(None, map(_shown, part.split("\n"))):
                yield Turn(speaker, cue.start, line)


def _shown(line: str) -> str:
    return html.unescape(STYLING.sub("", line)).strip()


def _is_name(text: str) -> bool:
    words = re.sub(r"\(.*\)", "", text).split()
    is_capitalised = all(not word[0].islower() or word in PARTICLES for word in words)
    return text.lower() not in NOT_NAMES and 0 < len(words) <= 4 and is_capitalised and words[0][0].isalpha()
