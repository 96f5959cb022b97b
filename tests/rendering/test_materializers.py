import io
import re
from dataclasses import replace
from datetime import UTC, datetime

import docx
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from rooms.rendering.materializers import layout, pdf
from rooms.rendering.materializers.document import Block, CitedNote, Document, Lineage, MaterializerError, Row
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.materializers.text import citation, spans
from tests.rendering.reading import markup_of, pdf_pages, squeezed, text_of

every_format = pytest.mark.parametrize("form", FORMATS)
LINEAGE = Lineage("Harbour wall", "M3", "Handbook, version 2", "Ben Ode", datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
EVERY_KIND = (
    Block("heading", "Materials"),
    Block("paragraph", "Granite comes from the quarry (https://example.org/a_b?x=1&y=2).", (11,)),
    Block("item", "Order the stone", (12,), ordered=True),
    Block("item", "Check each pallet", (13,), depth=1),
    Block("item", "Lay the footing", (14,), ordered=True, author="Cy Lund"),
    Block("heading", "Crew", level=2),
    Block("table", columns=("Name", "Role"), rows=(Row(("Ana", "Mason | lead"), (15,)),)),
    Block("code", "mix --sand 3\n    --lime 1 ```", (16,)),
    Block("quote", "Measure twice.", (17,)),
    Block("gap", "Nothing is saved about tides."),
)
CITED = tuple(CitedNote(n, "survey.pdf", "page 3", "Ana Ruiz", "Ben Ode", "1 March 2026") for n in range(11, 18))


def document(*blocks, **fields):
    return replace(Document("Wall handbook", "Handbook", "1 March 2026", LINEAGE, blocks), **fields)


def made(form, *blocks, **fields):
    return FORMATS[form].materialize(document(*blocks, **fields)).content


def shown_as(text):
    return "".join(span.text for span in spans(text))


def long_document():
    sections = [(Block("heading", f"Part {n}"), Block("paragraph", "Stone on stone. " * 200)) for n in "ABCD"]
    return [block for section in sections for block in section]


@every_format
def test_a_file_carries_every_block_with_its_citation_sources_and_lineage(form):
    text = squeezed(text_of(form, made(form, *EVERY_KIND, cited=CITED, team="Tidal Works")))
    for block in EVERY_KIND:
        assert squeezed(shown_as(block.text)) in text
        assert citation(block.notes) in text
    for expected in (
        *("Wall handbook", "Tidal Works", "Mason | lead", "#15", "edited by Cy Lund", "Not yet recorded"),
        *("survey.pdf", "page 3", "Added by Ana Ruiz; confirmed by Ben Ode"),
        *("Harbour wall", "M3", "Handbook, version 2", "by Ben Ode on 1 March 2026 at 23:30 UTC"),
    ):
        assert squeezed(expected) in text


@every_format
def test_the_readers_copy_has_the_words_and_the_lineage_but_no_citations(form):
    text = text_of(form, FORMATS[form].materialize(document(*EVERY_KIND, cited=CITED).without_citations()).content)
    assert "Order the stone" in text
    assert "by Ben Ode on 1 March 2026" in text
    assert not re.search(r"#\d|survey\.pdf|Sources|Cy Lund", text)


@every_format
def test_any_text_is_shown_exactly_or_its_missing_characters_are_named(form):
    words = "It’s €5 — Łódź, Привет, 预算 <b>& #set $x$"
    places = [Block(kind, words) for kind in ("heading", "paragraph", "item", "quote", "code", "gap")]
    table = Block("table", columns=(words,), rows=(Row((words,)),))
    result = FORMATS[form].materialize(document(*places, table, title=words))
    text = text_of(form, result.content)
    assert set(result.missing_characters) <= (set("预算") if form == "pdf" else set())
    for character in result.missing_characters:
        assert f"U+{ord(character):04X}" in text
        words = words.replace(character, pdf.STAND_IN)
    assert squeezed(text).count(squeezed(words)) >= len(places) + 3


def test_the_pdf_names_every_character_that_no_font_has():
    unassigned = "\U00050001\U00050002\U000e1234"
    result = pdf.materialize(document(Block("paragraph", f"Mark {unassigned} the é\u200d\ufe0f wall")))
    assert result.missing_characters == unassigned
    assert f"Mark {3 * pdf.STAND_IN} the" in text_of("pdf", result.content)
    assert all(name in text_of("pdf", result.content) for name in ("U+50001", "U+50002", "U+E1234"))


@every_format
def test_control_characters_become_a_visible_mark(form):
    assert "a\ufffdb c\ufffd" in text_of(form, made(form, Block("paragraph", "a\x01b\x0bc\ud83d")))


MARKUP = [*"\\`*_[]()<>#+-=|~&$!.:1 a\n", "&amp;", "1. ", "---", "<b>", "http://a.b/c_d", "    ", "==="]


@pytest.mark.parametrize("form", ["md", "html"])
@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    text=st.lists(st.sampled_from(MARKUP), max_size=8).map("".join).filter(str.strip),
    kind=st.sampled_from(["paragraph", "item", "quote", "heading", "code", "table"]),
)
def test_peoples_text_is_never_taken_for_markup(form, text, kind):
    block = Block(kind, text, columns=("",), rows=(Row((text,)),))
    shown = squeezed(text_of(form, made(form, Block("paragraph", "START"), block, Block("paragraph", "END"))))
    assert shown.partition("START")[2].partition("END")[0] == squeezed(
        text if kind == "code" or (form, kind) == ("html", "heading") else shown_as(text)
    )


@pytest.mark.parametrize("form", ["md", "html"])
def test_markup_formats_have_real_structure(form):
    body = markup_of(form, made(form, *EVERY_KIND))
    assert body.xpath("//h1/text()") == ["Wall handbook"]
    assert body.xpath("//h3/text()") == ["Crew"]
    assert len(body.xpath("//ol/li")) == 2
    assert body.xpath("//ol/li/ul/li")[0].text.startswith("Check each pallet")
    assert body.xpath("//th/text()") == ["Name", "Role"]
    assert body.xpath("//pre/code")[0].text.strip() == "mix --sand 3\n    --lime 1 ```"
    assert "https://example.org/a_b?x=1&y=2" in body.xpath("//a/@href")


def test_labels_are_set_apart_only_when_most_items_have_one():
    def bold(*texts):
        return markup_of("html", made("html", *(Block("item", text) for text in texts))).xpath("//main//b/text()")

    assert bold("Tides: twice a day", "8 May 2023: work began") == ["Tides:", "8 May 2023:"]
    assert bold("Tides: twice a day", "Work began", "Open at 10:30") == []


def test_html_fetches_nothing_and_its_inner_links_all_land():
    Image.new("RGB", (40, 20)).save(logo := io.BytesIO(), "PNG")
    body = markup_of("html", made("html", *EVERY_KIND, *long_document(), cited=CITED, logo=logo.getvalue()))
    assert not body.xpath("//script | //link")
    assert [source[:15] for source in body.xpath("//@src")] == ["data:image/png;"]
    inner = {link[1:] for link in body.xpath("//@href") if link.startswith("#")}
    assert {"note-11", "section-0"} <= inner <= set(body.xpath("//@id"))


def test_word_uses_styles_and_real_lists_tables_and_links():
    Image.new("RGB", (40, 20)).save(logo := io.BytesIO(), "PNG")
    file = docx.Document(io.BytesIO(made("docx", *EVERY_KIND, *long_document(), logo=logo.getvalue())))
    styles = {paragraph.style.name for paragraph in file.paragraphs}
    assert {"Title", "Heading 1", "Heading 2", "List Number", "List Bullet", "Code", "Quote", "toc 1"} <= styles
    assert not file.element.body.xpath(".//w:rPr/*[not(self::w:rStyle)]")
    assert len(file.element.body.xpath(".//w:numPr")) == 3
    assert [cell.text for cell in file.tables[0].rows[0].cells] == ["Name", "Role"]
    assert "https://example.org/a_b?x=1&y=2" in [link.url for each in file.paragraphs for link in each.hyperlinks]
    assert len(file.inline_shapes) == 1
    assert file.core_properties.title == "Wall handbook"


def test_words_contents_ask_for_the_page_of_each_heading():
    file = docx.Document(io.BytesIO(made("docx", *long_document())))
    asked = [field.split()[1] for field in file.element.body.xpath(".//w:fldSimple/@w:instr")]
    assert (len(asked), asked) == (4, file.element.body.xpath(".//w:bookmarkStart/@w:name"))
    assert file.settings.element.xpath("w:updateFields")


def test_a_full_one_pager_fits_one_page_with_its_letterhead_sources_and_lineage():
    rows = tuple(Row(("Topic", "Stone on stone. " * 9), (11,)) for _ in range(5))
    table = Block("table", columns=("Topic", "Detail"), rows=rows)
    blocks = [Block("heading", "In brief"), Block("paragraph", "Stone on stone. " * 18, (12,))]
    blocks += [Block("heading", "Key points"), table, Block("heading", "Figures"), table]
    blocks += [Block("heading", "What comes next"), *[Block("item", "Stone on stone. " * 4, (13,))] * 3]
    assert len(pdf_pages(made("pdf", *blocks, cited=CITED, team="Masons"))) == 1


def test_a_long_pdf_has_contents_that_point_to_the_right_pages():
    pages = [" ".join(page.split()) for page in pdf_pages(made("pdf", *long_document()))]
    listed = int(re.search(r"Part D[ .]*(\d+)", pages[0]).group(1))
    assert listed > 1
    assert "Part D" in pages[listed - 1]
    assert pages[listed - 1].endswith(f"Wall handbook {listed}")


def test_a_short_pdf_is_one_page_with_the_logo_and_no_contents():
    Image.new("RGB", (400, 20)).save(logo := io.BytesIO(), "PNG")
    content = made("pdf", *EVERY_KIND, cited=CITED, logo=logo.getvalue())
    (page,) = pdf_pages(content)
    assert "Contents" not in page
    assert any(isinstance(each, pypdfium2.PdfImage) for each in pypdfium2.PdfDocument(content)[0].get_objects())


def test_nothing_runs_off_a_pdf_page():
    wide = Block("table", columns=tuple("ABCDEFGHIJKLMNOP"), rows=(Row(("breakwater",) * 16),))
    tall = Block("table", columns=("A", "B"), rows=(Row(("row", "rubble " * 2500)),))
    text = text_of("pdf", made("pdf", Block("paragraph", "q" * 400), Block("code", "z" * 400), wide, tall))
    assert [text.count(each) for each in ("q", "z", "breakwater", "rubble")] == [400, 400, 16, 2500]


def test_a_very_long_pdf_is_set_in_volumes_that_lose_nothing(monkeypatch):
    monkeypatch.setattr(pdf, "VOLUME_CHARACTERS", 5000)
    monkeypatch.setattr(pdf, "MOST_ROWS", 2)
    steps = [Block("item", f"Step {n}", ordered=True) for n in range(1, 6)]
    text = text_of("pdf", made("pdf", *long_document(), *steps, cited=CITED))
    assert "Volume 3 of 3, page 1" in text
    assert [text.count(each) for each in ("Stone", "5. Step 5", "survey.pdf")] == [800, 1, 1]


def test_a_typesetting_failure_says_why():
    with pytest.raises(MaterializerError, match=r"could not be typeset: .*image"):
        made("pdf", logo=b"not a picture")


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See the plan (https://a.org/x).", ["https://a.org/x"]),
        ("https://a.org/Wall_(stone), then https://b.org!", ["https://a.org/Wall_(stone)", "https://b.org"]),
        ("javascript:alert(1) file:///etc https://", []),
    ],
)
def test_only_web_addresses_become_links(text, links):
    assert [span.address for span in spans(text) if span.address] == links
    assert shown_as(text) == text.replace("https://a", "a").replace("https://b", "b")


@every_format
@pytest.mark.parametrize("text", ["Read the plan (https://a.org/p) first.", "Read the plan first."])
def test_a_link_shows_its_label_and_not_its_address(form, text):
    content = made(form, Block("paragraph", text, links=(("the plan", "https://a.org/p"),)))
    assert "Readtheplanfirst." in squeezed(text_of(form, content))
    if form in ("md", "html"):
        assert markup_of(form, content).xpath("//a[@href='https://a.org/p']/text()") == ["the plan"]


def test_a_label_that_reads_like_an_address_cannot_hide_another():
    assert shown_as_linked("Pay at bank.com now", ("bank.com", "https://evil.org")) == []
    assert shown_as_linked("Pay here now", ("here", "javascript:alert(1)")) == []


def shown_as_linked(text, link):
    return [span for span in spans(text, (link,)) if span.address]


def test_hebrew_runs_right_to_left_in_headings_lists_tables_and_citations():
    words = "תקציב הפרויקט"
    blocks = [Block("heading", words), Block("item", words, (3,))]
    blocks.append(Block("table", columns=(words, words), rows=(Row((words, words), (3,)),)))
    page = markup_of("html", made("html", *blocks))
    assert len(page.xpath("//main/ul[@dir='rtl'] | //main/div[@dir='rtl'] | //main//sup[@dir='ltr']")) == 4
    body = docx.Document(io.BytesIO(made("docx", *blocks))).element.body
    assert [len(body.xpath(f".//w:{tag}")) for tag in ("bidi", "bidiVisual")] == [6, 1]
    characters = pypdfium2.PdfDocument(made("pdf", *blocks))[0].get_textpage()
    text = characters.get_text_range()
    assert characters.get_charbox(re.search("[א-ת]", text).start())[0] > 400
    assert characters.get_charbox(at := text.index("#"))[0] < characters.get_charbox(text.index("3", at - 1))[0]


def test_a_date_keeps_its_order_in_a_hebrew_table():
    table = Block("table", columns=("תאריך", "החלטה"), rows=(Row(("7 Jan", "תקציב הפרויקט אושר")),))
    characters = pypdfium2.PdfDocument(made("pdf", table))[0].get_textpage()
    text = characters.get_text_range()
    assert characters.get_charbox(text.index("7"))[0] < characters.get_charbox(text.index("Jan"))[0]


def test_each_source_takes_one_line():
    cited = [replace(CITED[0], number=n, source=f"minutes-{n % 2}.md", place=f"Item number {n}") for n in range(1, 9)]
    lines = markup_of("md", made("md", *EVERY_KIND, cited=tuple(cited))).xpath("//li/text()")
    assert [line for line in lines if "minutes" in line] == [
        "minutes-0.md: #2, #4, #6, #8",
        "minutes-1.md: #1, #3, #5, #7",
    ]


def test_headings_skip_no_level_and_ragged_tables_are_squared():
    ragged = Block("table", columns=("A",), rows=(Row(("1", "2")), Row(())))
    blocks = [Block("heading", "a", level=3), Block("heading", "b", level=6), ragged]
    first, second, table = (part for _, part in layout.arrange(blocks))
    assert (first.level, second.level) == (1, 2)
    assert [table.columns, *(row.cells for row in table.rows)] == [("A", ""), ("1", "2"), ("", "")]


def test_a_phone_stacks_sentences_that_other_columns_would_squeeze():
    def page(*cells):
        table = Block("table", columns=("Owner", "Action", "Due"), rows=(Row(cells),))
        return FORMATS["html"].materialize(document(table)).content.decode()

    actions = page("Ana", "Ask the harbour master about the second berth.", "28 December 2026, overdue")
    assert '<table class="stacks">' in actions
    assert ('data-name="Due"' in actions, 'data-name="Action"' in actions) == (True, False)
    assert '<table class="stacks">' not in page("Ana", "Berth", "May")


def test_a_mailed_note_is_credited_to_its_sender():
    note = CitedNote(11, "rota.txt", "", "Mail from Cy (unverified)", "Ben Ode", "1 March 2026", mailed_by="Cy")
    assert "Emailed by Cy; confirmed by Ben Ode" in text_of("md", made("md", *EVERY_KIND, cited=(note,)))
