import pytest

from rooms.memory.uploads.readers.formats import read_file


@pytest.mark.parametrize(
    ("written", "notes"),
    [
        ("Ask [[Ana Silva]] about [[Budget 2026|the budget]].", ["Ask Ana Silva about the budget."]),
        ("See [[Plan#Parking]] and [[Rules#^a1b2c3]]. ^x9y8z7", ["See Plan › Parking and Rules."]),
        ("![[map.png|300]]\n\nThe gates ==open at noon==.", ["The gates open at noon."]),
        ("The fee is £40. %%too low%%\n\n%%\nBen is slow.\n\nSay nothing.\n%%", ["The fee is £40."]),
        ("> [!warning]- The field floods.", ["Warning: The field floods."]),
        ("| Who | Job |\n|---|---|\n| [[Ana Silva\\|Ana]] | Tea |", ["Who: Ana; Job: Tea"]),
        ("Test with `[[x]]` or `%%a%%`, when a == b == c.", ["Test with [[x]] or %%a%%, when a == b == c."]),
        (
            '---\npresent:\n  - "[[Ana]]"\n  - "[[Ben]]"\ntags: [fair, tea]\ncssclasses: wide\n---\nWe met.',
            ["present: Ana, Ben", "tags: fair, tea", "We met."],
        ),
    ],
)
def test_a_vaults_note_reads_as_obsidian_shows_it(written, notes):
    reading = read_file(name="note.md", data=written.encode())
    assert ([passage.text for passage in reading.passages], reading.warnings) == (notes, [])
