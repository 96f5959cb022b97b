import io
import re

import docx
from django.urls import reverse
from PIL import Image

from rooms.memory.room import sections
from rooms.memory.selectors import held_versions
from rooms.memory.uploads.models import Upload
from tests.support import api_as, api_path, signed_in
from tests.uploads.builders import pdf, saved, workbook
from tests.uploads.steps import save_all, upload


def review(person, read):
    return signed_in(person).get(reverse("memory:source", args=[read.engagement_id, read.source_id])).text


def lines(person, read, *places):
    reply = api_as(person).get(api_path(read.engagement, f"/uploads/{read.id}/excerpt"), {"place": places})
    return [(each["text"] or each["cells"], len(each["assertion_ids"])) for each in reply.json()["results"]]


def test_a_pdfs_notes_stand_beside_a_picture_of_their_page(project, olga, otto):
    read = upload(
        project,
        olga,
        "a.pdf",
        pdf("The pier is closed. #pagebreak() #rect(width: 100%, height: 60%, fill: black) Tea is free."),
    )
    pages = re.findall(r'<img src="([^"]+/pages/\d+)"', review(olga, read))
    pictures = [Image.open(io.BytesIO(b"".join(signed_in(olga).get(page).streaming_content))) for page in pages]
    assert [each.getpixel((each.width * 3 // 4, each.height // 2)) for each in pictures] == [(255, 255, 255), (0, 0, 0)]
    assert signed_in(otto).get(pages[0]).status_code == 404
    assert api_as(olga).get(api_path(project, f"/uploads/{read.id}/pages/3")).status_code == 404


def test_a_changed_row_is_shown_in_its_table_under_its_header(project, olga):
    def prices(last):
        return workbook([["Item", "Price"], *([f"Part {n}", n] for n in range(30)), ["<b>Tea</b>", last]])

    upload(project, olga, "a.xlsx", prices(2))
    save_all(project, olga)
    read = upload(project, olga, "a.xlsx", prices(3))
    assert lines(olga, read, 31) == [(["Item", "Price"], 0), (["<b>Tea</b>", "3"], 1)]
    assert '<th scope="row">32</th><td dir="auto">&lt;b&gt;Tea&lt;/b&gt;</td>' in review(olga, read)


def test_text_is_shown_as_written_with_what_no_note_has(project, olga):
    text = "# Hall\n\n<!-- draft -->\n\nThe **fee** is\n£40 a day.\n\n| Room | Seats |\n|--|--|\n| Loft | 12 |\n"
    assert lines(olga, upload(project, olga, "a.md", text), 1, 2) == [
        ("# Hall", 0),
        ("<!-- draft -->", 0),
        ("The **fee** is", 1),
        ("£40 a day.", 1),
        (["Room", "Seats"], 0),
        (["Loft", "12"], 1),
    ]


def test_repeated_words_are_each_found_in_their_own_place(project, olga):
    document = docx.Document()
    for text in ("No change.", "The roof leaks.", "No change."):
        document.add_paragraph(text)
    document.add_paragraph("The end is near.")
    read = upload(project, olga, "a.docx", saved(document))
    assert lines(olga, read, 2, 3) == [("The roof leaks.", 1), ("No change.", 1)]


def test_a_long_original_is_fetched_afterwards_and_an_erased_one_never(project, olga, monkeypatch):
    monkeypatch.setattr(sections, "MOST_PASSAGES_READ_AT_ONCE", 0)
    read = upload(project, olga, "a.md", "The **pier** is closed.")
    (address,) = re.findall(r'hx-get="([^"]+/excerpt[^"]+)"', review(olga, read))
    assert f'data-passage="{held_versions(project)[0].assertion_id}">The **pier**' in signed_in(olga).get(address).text
    Upload.objects.update(original="")
    assert signed_in(olga).get(address).status_code == 404
    assert "The notes as they came" in review(olga, read)
