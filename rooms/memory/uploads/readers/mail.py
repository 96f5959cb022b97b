"""Email (.eml): who wrote to whom and when, the body, and the files attached."""

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr, parsedate_to_datetime
from typing import cast

from rooms.memory.uploads.readers.blocks import Block, Source
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.plain import plain_blocks
from rooms.memory.uploads.readers.webpage import html_blocks

SUBJECT_RANK = -10


def read_mail(source: Source) -> Iterator[Block]:
    message = _parsed(source)
    locator = _locator(message)
    yield Block("heading", _header(message, "Subject"), level=SUBJECT_RANK)
    yield Block("row", cells=[(name, _header(message, name)) for name in ("From", "To", "Cc", "Date")], locator=locator)
    if message.get_content_type() in {"multipart/encrypted", "application/pkcs7-mime"}:
        source.warn("The message is encrypted, so only its sender, recipients and subject were read.")
    body = message.get_body(preferencelist=("plain", "html"))
    if body is not None and not _payload(body).strip():
        body = message.get_body(preferencelist=("html",))
    if body is not None:
        text = _body_text(body, source)
        for block in html_blocks(text) if body.get_content_subtype() == "html" else plain_blocks(text):
            yield replace(block, locator=locator)


def attachments(source: Source) -> Iterator[tuple[str, bytes]]:
    parts = [_parsed(source)]
    while parts:
        for part in parts.pop().iter_attachments():
            if part.get_content_type() == "message/rfc822":
                yield part.get_filename() or "Forwarded message.eml", part.get_content().as_bytes()
            elif part.is_multipart():
                parts.append(part)
            elif part.get_content_maintype() != "image" or part.is_attachment():
                yield part.get_filename() or "Attachment", _payload(part)


def _parsed(source: Source) -> EmailMessage:
    data = source.data
    if b"\x00" in data[:100] or b"\n" not in data:  # Saved again by an editor, as UTF-16 or with bare returns.
        data = text_of(source).encode()
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)


def _payload(part: MIMEPart) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _header(message: EmailMessage, name: str) -> str:
    value = str(message.get(name, ""))
    if "\ufffd" in value:
        raw = next(raw for key, raw in message.raw_items() if key.lower() == name.lower())
        return raw.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return value


def _locator(message: EmailMessage) -> str:
    name, address = parseaddr(_header(message, "From"))
    try:
        sent = parsedate_to_datetime(_header(message, "Date"))
    except ValueError:
        return name or address
    return f"{name or address} on {sent.day} {sent:%B %Y}"


def _body_text(part: MIMEPart, source: Source) -> str:
    data = _payload(part)
    for charset in ("utf-8", part.get_content_charset() or "ascii")[b"\x1b" in data :]:
        try:
            data = data.decode("cp1252" if charset == "iso-8859-1" else charset).encode()
            break
        except (LookupError, UnicodeError):
            continue
    text = text_of(replace(source, data=data))
    if part.get_param("format") == "flowed":
        text = re.sub(
            r"(?<!^--) \n(?=[^\n>])", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.MULTILINE
        )
    return text
