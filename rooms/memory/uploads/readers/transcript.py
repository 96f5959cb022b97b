"""WebVTT and SubRip. Cues are joined into a speaker's turn, which keeps the time at which it began."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile
from rooms.memory.uploads.readers.decoding import text_of

TIMING = re.compile(r"^[ \t]*(?:(\d{1,3}):)?(\d{1,2}):(\d\d)(?:[.,]\d+)?[ \t]*-->.*$", re.MULTILINE)
VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
STYLING = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\an?\d+\}", re.IGNORECASE)
NAMED = re.compile(r"(?:>>\s*|-\s*)?([^\W\d_][\w.'’ ,()/-]{0,50}?)\s?[:：](?:\s+|(?<=：))")
NOT_NAMES = {"note", "question", "answer", "warning", "example", "remember", "first", "second", "next", "action"}
TURN_CHARACTERS = 500
TURN_SECONDS = 120


@dataclass
class Turn:
    speaker: str
    start: int
    text: str

    def block(self) -> Block:
        time = f"{self.start // 3600:02}:{self.start // 60 % 60:02}:{self.start % 60:02}"
        if not self.speaker:
            return Block("paragraph", self.text, locator=f"at {time}")
        return Block("paragraph", f"{self.speaker}: {self.text}", locator=f"{self.speaker} at {time}")


def read_transcript(source: Source) -> Iterator[Block]:
    text = text_of(source)
    if not TIMING.search(text):
        raise UnreadableFile("It has no timed lines, such as 00:01:02.000 --> 00:01:05.000.")
    turn: Turn | None = None
    for said in _utterances(text):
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


def _cues(text: str) -> Iterator[tuple[int, list[str]]]:
    timings = list(TIMING.finditer(text))
    for timing, end in zip(timings, [*(timing.start() for timing in timings[1:]), len(text)], strict=True):
        lines = [line.strip() for line in text[timing.end() : end].split("\n")[1:]]
        if end < len(text):
            # The line just above the next timing is that cue's number or name.
            lines = lines[:-1]
            if len(lines) > 1 and (not lines[-2] or lines[-1].isdecimal()):
                lines = lines[:-1]
        groups = "\n".join(lines).split("\n\n")
        spoken = [group for group in groups if not re.match(r"\n*(?:NOTE|STYLE|REGION)\b", group)]
        hours, minutes, seconds = (int(part or 0) for part in timing.groups())
        yield hours * 3600 + minutes * 60 + seconds, [line for group in spoken for line in group.split("\n") if line]


def _utterances(text: str) -> Iterator[Turn]:
    speaker = ""
    shown: list[str] = []
    rolling = "<c>" in text  # Automatic captions repeat each line as it scrolls up.
    for start, lines in _cues(text):
        plain = []
        for line in lines:
            for part in filter(None, re.split(r"(?=<v[\s.])", line)):
                said = html.unescape(STYLING.sub("", part)).strip()
                if voice := VOICE.match(part):
                    speaker = html.unescape(voice[1]).strip()
                elif (named := NAMED.match(said)) and _is_name(named[1]):
                    speaker, said = named[1], said[named.end() :]
                plain.append(said)
                if said and not (rolling and said in shown):
                    yield Turn(speaker, start, said)
        shown = plain


def _is_name(text: str) -> bool:
    words = re.sub(r"\(.*\)", "", text).split()
    particles = {"de", "van", "von", "der", "da", "la", "al", "bin"}
    return (
        text.lower() not in NOT_NAMES
        and len(words) <= 4
        and all(not word[0].islower() or word in particles for word in words)
    )
