"""Read the text back out of each format, the way a reader's program would."""

import io

import docx
import pypdfium2
from docx.oxml.ns import qn
from lxml import html
from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def pdf_pages(content):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(content)]


def markup_of(form, content):
    text = content.decode()
    return html.document_fromstring(MARKDOWN.render(text) if form == "md" else text).body


def text_of(form, content):
    if form == "pdf":
        text = " ".join(pdf_pages(content))
    elif form == "docx":
        text = " ".join(each.text for each in docx.Document(io.BytesIO(content)).element.body.iter(qn("w:p")))
    else:
        text = markup_of(form, content).text_content()
    return " ".join(text.split())


def squeezed(text):
    """Without spaces, since a line may break anywhere."""
    return "".join(text.split())
