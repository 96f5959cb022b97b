import csv
import html
import io
import re

import pytest
from markdown_it import MarkdownIt

from tests.support import api_as, api_path, hold, save


def download(project, person, form):
    return b"".join(api_as(person).get(api_path(project, f"/export/notes/{form}")).streaming_content).decode(
        "utf-8-sig"
    )


@pytest.mark.parametrize("formula", ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "＝1"])
def test_a_formula_stays_text_in_csv(project, olga, formula):
    save(project, olga, formula, source=formula)
    (row,) = csv.DictReader(io.StringIO(download(project, olga, "csv")))
    assert (row["text"], row["source"]) == (f"'{formula}", f"'{formula}")


def test_csv_has_every_version_whole_and_in_the_persons_time_zone(project, olga):
    olga.time_zone = "Asia/Tokyo"
    olga.save()
    save(project, olga, 'Łódź, "quoted"\nand a second line')
    hold(project, olga, "Waiting.")
    saved, held = csv.DictReader(io.StringIO(download(project, olga, "csv"), newline=""))
    assert (saved["text"], saved["saved by"], held["state"]) == ('Łódź, "quoted"\nand a second line', "Olga", "held")
    assert saved["added at"].endswith("+09:00")


def test_markdown_shows_the_saved_notes_as_text(project, olga):
    text = "<b>*not bold*</b> [x](y) &amp;\n# no heading\n- no list\n1. none"
    save(project, olga, text)
    hold(project, olga, "Waiting.")
    page = MarkdownIt().render(download(project, olga, "md"))
    assert text in html.unescape(re.sub(r"<[^>]+>", "", page)) and "Waiting" not in page


def test_an_unknown_format_names_the_known_ones(project, olga):
    assert "csv or md" in api_as(olga).get(api_path(project, "/export/notes/pdf")).json()["detail"]
