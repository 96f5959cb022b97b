"""Email and mailbox files: what each person wrote and when, and the files attached."""

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.message import EmailMessage, Message, MIMEPart
from email.utils import parseaddr, parsedate_to_datetime
from typing import cast

from loomworks.language.dates import find_dates, long_date
from loomworks.language.times import find_times
from rooms.memory.uploads.readers import limits, quoting, wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile
from rooms.memory.uploads.readers.decoding import decoded, evened, text_of
from rooms.memory.uploads.readers.letters import what_it_says
from rooms.memory.uploads.readers.plain import plain_blocks
from rooms.memory.uploads.readers.webpage import html_blocks

SUBJECT_RANK = -10
ATTACHMENT_RANK = SUBJECT_RANK + 1
ENVELOPE = re.compile(rb"(?:^\xef\xbb\xbf|^|(?<=\n))From \S+ [^\n]{0,60}\d:\d\d[^\n]{0,40}\n(?=[\w-]+:)")
REPLY = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg|sv|tr)\s*:)+\s*", re.IGNORECASE)
FORWARD = re.compile(r"\s*(?:\[[^\]]*\]\s*)?(?:fwd?|wg|tr|rv|vs|vb|enc|doorst)\s*:", re.IGNORECASE)
SEALS = {"application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature"}
CALENDAR = {"text/calendar", "application/ics"}
UNNAMED = "quoted, with no author named"


@dataclass(frozen=True)
class Voice:
    """One writer's part of a message."""

    text: str
    sender: str
    day: str  # As written, if it has more than one reading.
    is_quoted: bool = False
    is_forwarded: bool = False  # It is what the message was sent for, and not the history under a reply.

    @property
    def name(self) -> str:
        return _name(self.sender)

    @property
    def credit(self) -> str:
        if self.is_quoted and not self.sender:
            return UNNAMED
        return f"{self.name} on {self.day}".strip() if self.day else self.name


def read_mail(source: Source) -> Iterator[Block]:
    return _Thread(source).blocks([saved_message(source)])


def saved_message(source: Source) -> EmailMessage:
    data = source.data
    if b"\x00" in data[:100] or b"\n" not in data:  # Saved again by an editor, as UTF-16 or with bare returns.
        data = text_of(source).encode()
    return parse_message(data)


def read_mailbox(source: Source) -> Iterator[Block]:
    parts = ENVELOPE.split(source.data)[1:]
    if len(parts) > limits.MESSAGES:
        raise UnreadableFile(f"It has more than {limits.MESSAGES:,} messages. Export fewer at a time.")
    threads: dict[str, list[EmailMessage]] = {}
    messages = [parse_message(re.sub(rb"(?m)^>(>*From )", rb"\1", part)) for part in parts]
    for message in sorted(messages, key=lambda message: _sent(message) or datetime.max.replace(tzinfo=UTC)):
        threads.setdefault(subject_of(message).lower(), []).append(message)
    for done, thread in enumerate(threads.values()):
        source.report_progress(done, len(threads))
        yield from _Thread(source).blocks(thread)


class _Thread:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.seen: set[str] = set()

    def blocks(self, messages: list[EmailMessage]) -> Iterator[Block]:
        yield Block("end", level=SUBJECT_RANK)
        yield Block("heading", subject_of(messages[0]), level=SUBJECT_RANK, locator=_credit(messages[0]))
        for message in messages:
            if message.get_content_type() in {"multipart/encrypted", "application/pkcs7-mime"}:
                self.source.warn(f"The message from {_credit(message)} is encrypted, so only its subject was read.")
                continue
            bodies, files = parts_of(message)
            for part in bodies:
                text, is_html = body_text(part, self.source), part.get_content_subtype() == "html"
                yield from self.chain(message, text, is_html=is_html)
            yield Block("end", level=ATTACHMENT_RANK)
            for part in files:
                if part.get_content_type() in CALENDAR:
                    self.source.warn_once("A calendar invitation was left out.", f"from {_credit(message)}")
                    continue
                is_message = part.get_content_type() == "message/rfc822"
                name = part.get_filename() or ("Forwarded message.eml" if is_message else "Attachment")
                yield Block("attachment", name, data=part.get_content().as_bytes() if is_message else payload_of(part))

    def chain(self, message: EmailMessage, text: str, *, is_html: bool) -> Iterator[Block]:
        for voice in voices(message, text, is_html=is_html):
            yield from self.said(voice, is_html=is_html)

    def said(self, voice: Voice, *, is_html: bool) -> Iterator[Block]:
        text, sender, credit = voice.text, voice.sender, voice.credit
        before = len(self.source.plain)
        blocks = list(html_blocks(text, self.source) if is_html else plain_blocks(text))
        words = [words for _, words in self.source.plain[before:]] if is_html else text.split("\n")
        self.source.plain[before:] = [(credit, each) for each in words]
        for block in what_it_says(blocks, sender, self.source):
            key = "".join(re.findall(r"\w+", block.text))
            is_old = voice.is_quoted or block.kind == "quote"
            if is_old and key and key in self.seen:  # The thread has the message itself.
                self.source.left_out.append(f"{block.number} {block.text}")
                continue
            self.seen.add(key)
            if block.kind == "quote":
                yield replace(block, locator=UNNAMED)
            else:
                is_aside = is_old and not voice.is_forwarded and block.kind == "paragraph"
                yield replace(block, locator=credit, kind="quote" if is_aside else block.kind)
        yield Block("end", level=0)


def voices(message: EmailMessage, text: str, *, is_html: bool) -> Iterator[Voice]:
    """A message's own words, and then those of each message that it quotes, under that one's author and day."""
    voice, subject = replace(own_voice(message), text=text), header_of(message, "Subject")
    for _ in range(limits.QUOTED_MESSAGES):
        parts, body = quoting.unwrap(voice.text, is_html=is_html), "html" if is_html else "text"
        author, day = _attribution(parts)
        if not re.match(r"[^\d]", author) or not (parts.get("date") or parts.get("subject")):
            yield voice
            return
        yield replace(voice, text="\n\n".join(parts.get(f"{body}_{place}", "") for place in ("top", "bottom")))
        is_forwarded = bool(FORWARD.match(subject))
        voice = Voice(parts.get(body, ""), author, day, is_quoted=True, is_forwarded=is_forwarded)
        subject = parts.get("subject", "") if is_forwarded else ""
    yield Voice(voice.text, "", "", is_quoted=True)


def own_voice(message: EmailMessage) -> Voice:
    sent = _sent(message)
    return Voice(
        "", header_of(message, "From"), long_date(sent.date()) if sent else _day_in(header_of(message, "Date"))
    )


def _attribution(quoted: dict[str, str]) -> tuple[str, str]:
    """Who wrote a quoted message, and on what day. Gmail puts no comma between the time and the name."""
    author, when = quoted.get("from", "").strip(), quoted.get("date", "")
    if quoted.get("type") == "reply" and (times := find_times(author)):
        author, when = author[times[0].end :].strip(), f"{when}, {author[: times[0].end]}"
    return author, _day_in(when)


def parts_of(part: MIMEPart) -> tuple[list[MIMEPart], list[MIMEPart]]:
    """The parts that are the message's text, and those that are files."""
    kind = part.get_content_type()
    if part.get_content_maintype() != "multipart":
        if kind in {"text/plain", "text/html"} and not (part.is_attachment() or part.get_filename()):
            return [part], []
        is_decoration = kind in SEALS or (kind.startswith("image/") and not part.is_attachment())
        return [], [] if is_decoration else [part]
    inner = [parts_of(each) for each in part.iter_parts()]
    files = [file for _, files in inner for file in files]
    if not inner:  # Its boundary is missing or wrong.
        return [part], []
    if kind != "multipart/alternative":
        return [body for bodies, _ in inner for body in bodies], files
    # The last form is the richest, and keeps tables and strike-outs. Either may be only a pointer to the other.
    sizes = [sum(len(re.sub(rb"<[^<>]*>|\s", b"", payload_of(body))) for body in bodies) for bodies, _ in inner]
    return next(
        bodies for (bodies, _), size in zip(inner[::-1], sizes[::-1], strict=True) if size >= max(sizes) / 3
    ), files


def parse_message(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)


def payload_of(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def header_of(message: Message, name: str) -> str:
    raw = next((raw for key, raw in message.raw_items() if key.lower() == name.lower()), "")
    try:
        text = raw if raw.isascii() else decoded(raw.encode("utf-8", "surrogateescape"), Source("", b""))
        # Read as plain text, since a malformed address would otherwise lose the name.
        return wording.tidy(str(email.policy.default.header_factory("Subject", wording.tidy(text))))
    except (UnicodeError, UnreadableFile):  # One damaged header must not cost the message.
        return wording.tidy(raw.encode("ascii", "ignore").decode())


def subject_of(message: EmailMessage) -> str:
    return REPLY.sub("", header_of(message, "Subject"))


def _sent(message: EmailMessage) -> datetime | None:
    try:
        sent = parsedate_to_datetime(header_of(message, "Date"))
    except (ValueError, OverflowError):
        return None
    return sent if sent.tzinfo else sent.replace(tzinfo=UTC)


def _name(sender: str) -> str:
    name = re.split(r"[<\[]", sender)[0].strip(" \"'*")
    return name or parseaddr(sender)[1]


def _credit(message: EmailMessage) -> str:
    return own_voice(message).credit


def _day_in(text: str) -> str:
    """As written, if it has more than one reading."""
    for found in find_dates(text):
        day = found.named and found.named.exact
        return long_date(day) if day else text[found.start : found.end]
    return ""


def body_text(part: MIMEPart, source: Source) -> str:
    data, charset = payload_of(part), part.get_content_charset() or "ascii"
    try:
        # Mail programs call Windows-1252 Latin-1.
        text = evened(data.decode("cp1252" if charset == "iso-8859-1" else charset))
    except (LookupError, UnicodeError):
        text = decoded(data, source)
    if part.get_param("format") == "flowed":
        joint = "" if part.get_param("delsp") == "yes" else " "
        text = re.sub(r"(?<!^--) \n(?=[^\n>])", joint, text, flags=re.MULTILINE)
    return text
