"""A Slack export: each public channel by day and by thread, with people's names in place of their ids."""

import html
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime
from typing import Any

from loomworks.language.dates import long_date
from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, listed
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.packages import Package

Message = dict[str, Any]

DAY_FILE = re.compile(r"(?:([^/]+)/)?(\d{4}-\d\d-\d\d)\.json$")
STAMP = re.compile(r'"ts"\s*:\s*"\d{9,10}\.\d{6}"')
MARKUP = re.compile(
    r"<([^<>|]+)(?:\|([^<>]*))?>|(?<!\w)~([^~\s](?:[^~\n]{0,500}[^~\s])?)~(?!\w)|(?<![\w*])\*([^*\s](?:[^*\n]{0,500}[^*\s])?)\*(?![\w*])|```"
)
HOUSEKEEPING = re.compile(
    r"(?:channel|group)_(?:join|leave|name|archive|unarchive)|bot_(?:add|remove)|pinned_item|tombstone"
)
THREAD_NAME = 80


def export_root(names: Collection[str]) -> str | None:
    """The folder of a zip that holds the export, if it is one."""
    roots = (name.removesuffix("channels.json") for name in names if posixpath.basename(name) == "channels.json")
    return next((root for root in roots if f"{root}users.json" in names), None)


def is_day_of_messages(text: str) -> bool:
    return text.startswith("[") and bool(STAMP.search(text) and re.search(r'"type"\s*:\s*"message"', text))


def read_slack(source: Source) -> Iterator[Block]:
    if not source.data.startswith(b"PK"):
        named = DAY_FILE.search(source.name)
        messages = _dated(json.loads(text_of(source)), named[2] if named else "")
        yield from _Workspace(source, [], []).channel(named[1] or "" if named else "", messages)
        return
    package = Package(source.data)
    root = export_root(package.names) or ""
    users, channels = (json.loads(package.read(f"{root}{name}.json")) for name in ("users", "channels"))
    days = defaultdict(list)
    for name in sorted(package.names):
        if name.startswith(root) and (named := DAY_FILE.fullmatch(name.removeprefix(root))):
            days[named[1]].append((name, named[2]))
    public = {channel["name"] for channel in channels}
    if private := len(days.keys() - public):
        source.warn(f"Private channels and direct messages were left out ({private:,}).")
    workspace, total = _Workspace(source, users, channels), 0
    for done, channel in enumerate(sorted(days.keys() & public)):
        source.report_progress(done, len(days))
        messages = [each for name, day in days[channel] for each in _dated(json.loads(package.read(name)), day)]
        if (total := total + len(messages)) > limits.MESSAGES:
            raise UnreadableFile(f"It has more than {limits.MESSAGES:,} messages. Export a shorter period.")
        yield from workspace.channel(channel, messages)
    if workspace.files:
        source.warn(f"An export does not hold shared files, so only their names were read: {listed(workspace.files)}.")


def _dated(messages: list[Message], day: str) -> list[Message]:
    """A file is named for the day in the workspace's own time zone, which the stamps do not give."""
    return [
        message | {"day": date.fromisoformat(day) if day else datetime.fromtimestamp(float(message["ts"]), UTC).date()}
        for message in messages
        if "ts" in message and not HOUSEKEEPING.fullmatch(message.get("subtype") or "")
    ]


class _Workspace:
    def __init__(self, source: Source, users: list[Message], channels: list[Message]) -> None:
        self.source = source
        self.names = {user["id"]: _name(user.get("profile") or {}) or _name(user) for user in users}
        self.names |= {channel.get("id"): channel["name"] for channel in channels}
        self.files: list[str] = []

    def channel(self, name: str, messages: list[Message]) -> Iterator[Block]:
        threads: dict[str, list[Message]] = defaultdict(list)
        for message in sorted(messages, key=lambda message: float(message["ts"])):
            if message.get("subtype") != "message_changed":  # An earlier wording, which some exports keep.
                threads[message.get("thread_ts") or message["ts"]].append(message)
            if profile := message.get("user_profile"):
                self.names.setdefault(message.get("user"), _name(profile))
        day = None
        for thread in threads.values():
            if not (said := [block for message in thread for block in self.said(message)]):
                continue
            if day is None and name:
                yield Block("heading", f"#{name}", level=1)
            if day != thread[0]["day"]:
                yield Block("heading", long_date(day := thread[0]["day"]), level=2)
            if len(thread) > 1:
                opening = next(wording.pieces(wording.tidy(said[0].text), THREAD_NAME))
                yield Block("heading", f"Thread: {opening}", level=3)
            yield from said
            yield Block("end", level=3)

    def said(self, message: Message) -> Iterator[Block]:
        user = message.get("user") or ""
        speaker = self.names.get(user) or message.get("username") or _name(message.get("bot_profile") or {}) or user
        parts = [self.source.written(self.runs(message.get("text") or ""))]
        for card in message.get("attachments") or []:
            if card.get("is_share") or not (card.get("from_url") or card.get("original_url")):  # Not a link's preview.
                words = wording.in_one_line([card.get(key) or "" for key in ("pretext", "title", "text")])
                author = f" from {card['author_name']}" if card.get("author_name") else ""
                parts.append(f"[attached{author}: {self.source.written(self.runs(words or card.get('fallback', '')))}]")
        files = [file["name"] for file in message.get("files") or [] if file.get("name")]
        self.files += files
        text = "\n".join(parts + [f"[file: {name}]" for name in files])
        locator = f"{speaker} on {long_date(message['day'])}"
        self.source.plain.append((locator, html.unescape(re.sub(r"<[^<>]*>", " ", message.get("text") or ""))))
        lines = [f"[quoting: {line.lstrip('> ')}]" if line.startswith(">") else line for line in text.split("\n")]
        if wording.has_words(text):
            yield Block("paragraph", wording.in_one_line(lines), speaker=speaker, locator=locator)

    def runs(self, text: str, own: Run = Run()) -> Iterator[Run]:  # noqa: B008 (a tuple)
        start = 0
        for found in MARKUP.finditer(text):
            yield own.saying(html.unescape(text[start : found.start()]))
            target, label, struck, bold = found.groups()
            start = found.end()
            if struck or bold:
                yield from self.runs(struck or bold, own._replace(struck=own.struck or bool(struck)))
            elif target and target[0] in "@#!":
                name = self.names.get(target[1:]) or label or target[1:]
                yield own.saying(("#" if target[0] == "#" else "@") + name.lstrip("@"))
            elif target:
                yield own._replace(text=html.unescape(label or target), link=html.unescape(target))
        yield own.saying(html.unescape(text[start:]))


def _name(profile: Message) -> str:
    return str(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")
