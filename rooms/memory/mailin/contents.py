"""A message as files: its text, and each attachment. No project's address is left in them. Pure: no database."""

import hashlib
import mimetypes
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from email.message import EmailMessage, Message, MIMEPart
from pathlib import PurePosixPath

from loomworks.language.dates import find_dates
from loomworks.text import UNSTORABLE
from rooms.memory.mailin.keys import without_keys
from rooms.memory.uploads.readers import limits, mail
from rooms.memory.uploads.readers.blocks import Source, UnreadableFile
from rooms.memory.uploads.readers.formats import NO_TEXT, read_file

KEPT_HEADERS = ("From", "To", "Cc", "Date", "Subject")
SEALED = {"multipart/encrypted", "application/pkcs7-mime"}
LONGEST_NAME = 100


@dataclass(frozen=True)
class MailedFile:
    path: str
    data: bytes
    sent_on: date | None


@dataclass(frozen=True)
class LeftOut:
    reason: str


def digest_of(message: Message, *, whole: bool) -> str:
    """The same for every copy of a message, by whatever route it came. Its id alone may be missing or used again."""
    digest = hashlib.sha256()
    for name in ("Message-ID", "From", "Date", "Subject"):
        digest.update(mail.header_of(message, name).encode(errors="replace") + b"\0")
    for part in message.walk() if whole else ():
        if not part.is_multipart():
            digest.update(hashlib.sha256(mail.payload_of(part).replace(b"\r\n", b"\n").strip()).digest())
    return digest.hexdigest()


def safe_line(text: str, keys: Collection[str], limit: int) -> str:
    return " ".join(without_keys(UNSTORABLE.sub("", text), keys).split())[:limit]


def contents_of(message: EmailMessage, keys: Collection[str], depth: int = 0) -> Iterator[MailedFile | LeftOut]:
    if depth > limits.ATTACHMENT_NESTING:
        yield LeftOut(f"A message was attached more than {limits.ATTACHMENT_NESTING} messages deep.")
        return
    if message.get_content_type() in SEALED:
        yield LeftOut("It is encrypted. Send it again without encryption.")
        return
    bodies, files = mail.parts_of(message)
    texts = [(without_keys(mail.body_text(part, Source("", b"")), keys), part.get_content_subtype()) for part in bodies]
    writer = _writer(message, texts)
    folder, sent_on = f"Mail from {_name(writer.name, keys) or 'nobody named'}", _day(writer.day)
    body = MailedFile(
        f"{folder}/{_name(mail.subject_of(message), keys) or 'No subject'}.eml", _rebuilt(message, texts, keys), sent_on
    )
    if _says_something(body, besides=safe_line(mail.subject_of(message), keys, 900) if files else None):
        yield body
    for part in files:
        name = _name(
            part.get_filename() or f"Attachment{mimetypes.guess_extension(part.get_content_type()) or ''}", keys
        )
        if part.get_content_type() == "message/rfc822":
            yield from contents_of(part.get_content(), keys, depth + 1)
        elif name.lower().endswith(".eml") and (data := mail.payload_of(part)):
            yield from contents_of(mail.saved_message(Source(name, data)), keys, depth + 1)
        elif part.get_content_type() in mail.CALENDAR:
            yield LeftOut("A calendar invitation was left out.")
        else:
            yield MailedFile(f"{folder}/{name}", _attached(part, keys), sent_on)


def _writer(message: EmailMessage, texts: list[tuple[str, str]]) -> mail.Voice:
    """A forward brings the attachments of the message that it forwards."""
    voices = (voice for text, kind in texts for voice in mail.voices(message, text, is_html=kind == "html"))
    return [mail.own_voice(message), *(voice for voice in voices if voice.is_forwarded)][-1]


def _rebuilt(message: EmailMessage, texts: list[tuple[str, str]], keys: Collection[str]) -> bytes:
    """In plain UTF-8, so that an erasure can find a secret in it."""
    body = EmailMessage()
    body.make_mixed()
    for text, kind in texts:
        body.attach(part := EmailMessage())
        part.set_content(UNSTORABLE.sub("", text), subtype="html" if kind == "html" else "plain", cte="8bit")
    lines = (f"{name}: {safe_line(mail.header_of(message, name), keys, 900)}\n" for name in KEPT_HEADERS)
    return "".join(lines).encode() + body.as_bytes()


def _says_something(body: MailedFile, *, besides: str | None) -> bool:
    """A subject and a signature above an attachment make no note. A text that cannot be read must be reported."""
    try:
        return any(passage.text != besides for passage in read_file(name=body.path, data=body.data).passages)
    except UnreadableFile as error:
        return not str(error).startswith(NO_TEXT)


def _attached(part: MIMEPart, keys: Collection[str]) -> bytes:
    data = mail.payload_of(part)
    is_text = part.get_content_maintype() == "text" or b"\0" not in data
    return without_keys(data.decode("latin-1"), keys).encode("latin-1") if is_text else data


def _name(text: str, keys: Collection[str]) -> str:
    name = safe_line(text, keys, 1_000).replace("/", "-").replace("\\", "-").strip(" .")
    if len(name) <= LONGEST_NAME:
        return name
    suffix = PurePosixPath(name).suffix[:10]
    return name[: LONGEST_NAME - len(suffix)] + suffix


def _day(written: str) -> date | None:
    return next((found.named.exact for found in find_dates(written) if found.named), None)
