import random

import pytest

from rooms.memory.decisions.marking import mark_note, mark_source
from rooms.memory.selectors import held_versions
from rooms.memory.uploads.decisions import refile_upload
from rooms.memory.uploads.matching.pairs import pair_passages
from rooms.memory.uploads.readers.formats import read_file
from tests.support import acting, run_jobs
from tests.uploads.steps import save_all, upload

MARGIN = "Our margin on every marquee is 38 percent."
PUBLIC = (
    "Marquees are delivered on Fridays.\n\nWe collect them on the following Monday.\n\nPegs and ropes are included."
)
GUIDE = f"# Money\n\n{{}}\n\nWe take cards.\n\n# Delivery\n\n{PUBLIC}\n\n{{}}"


def with_internal(project, person, name, text, words):
    upload(project, person, name, text)
    (note,) = (version for version in save_all(project, person) if words in version.content)
    mark_note(engagement=project, actor=acting(person), assertion_id=note.assertion_id, internal=True)
    return note


def marks(project):
    return {version.content: version.assertion.is_internal for version in held_versions(project)}


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("Our margin on every marquee is 41 percent.", ""),
        ("We keep 41p of each pound.", ""),
        ("", MARGIN),
        ("", "Of each pound, 41p stays with us."),
        ("Our margin on every marquee is healthy.", "It is 38 percent."),
        (MARGIN, "Remember the 38 percent margin."),
    ],
)
def test_an_internal_passage_stays_internal_however_it_is_reworded_or_moved(project, olga, here, there):
    with_internal(project, olga, "guide.md", GUIDE.format(MARGIN, ""), "margin")
    upload(project, olga, "guide.md", GUIDE.format(here, there))
    assert set(marks(project).values()) == {True}


def test_internal_words_never_join_a_public_note(project, olga):
    with_internal(project, olga, "guide.md", GUIDE.format("Margin: 38 percent.", ""), "Margin")
    upload(
        project, olga, "guide.md", GUIDE.format("", "").replace("following Monday.", "following Monday (margin 38).")
    )
    assert list(marks(project).values()) == [True]


def test_other_changes_stay_public_when_the_internal_passage_is_accounted_for(project, olga):
    with_internal(project, olga, "guide.md", GUIDE.format(MARGIN, ""), "margin")
    upload(project, olga, "guide.md", GUIDE.format(MARGIN.replace("38", "41"), "Lights cost extra."))
    assert marks(project) == {MARGIN.replace("38", "41"): True, "Lights cost extra.": False}


def test_the_mark_follows_into_a_separate_file_and_a_renamed_copy(project, olga):
    minutes = "Date: {}\n\n{}\n\n{}"
    with_internal(project, olga, "minutes.txt", minutes.format("3 March", MARGIN, "Tea was served."), "margin")
    upload(project, olga, "minutes.txt", minutes.format("7 April", MARGIN.replace("38", "41"), "Ben resigned."))
    upload(project, olga, "copy.txt", MARGIN)
    assert [text for text, internal in marks(project).items() if internal] == [MARGIN.replace("38", "41"), MARGIN]


def test_a_mark_outlasts_refiling_its_upload(project, olga):
    upload(project, olga, "minutes.txt", f"Date: 3 March\n\n{MARGIN}")
    save_all(project, olga)
    secret = MARGIN.replace("38", "41")
    april = with_internal(project, olga, "minutes.txt", f"Date: 7 April\n\n{secret}", "margin").assertion.source
    refile_upload(engagement=project, actor=acting(olga), upload_id=april.uploads.get().id, filing="version")
    run_jobs("read_upload")
    assert marks(project)[secret]


def test_a_namesake_of_an_internal_source_is_internal(project, olga):
    first = upload(project, olga, "pay.txt", "Ana earns £30,000.")
    mark_source(engagement=project, actor=acting(olga), source_id=first.source_id, internal=True)
    assert upload(project, olga, "pay.txt", "Bonuses were frozen.").filing == "separate"
    assert set(marks(project).values()) == {True}


def test_a_new_row_on_top_does_not_take_an_internal_rows_note(project, olga):
    acme = with_internal(project, olga, "p.csv", "Region,Customer,Price\nNorth,Acme,100\nNorth,Borg,120\n", "Acme")
    upload(project, olga, "p.csv", "Region,Customer,Price\nNorth,Cole,100\nNorth,Acme,120\nNorth,Borg,140\n")
    assert [
        (v.assertion == acme.assertion, v.assertion.internal, v.content[25:29]) for v in held_versions(project)
    ] == [
        (True, True, "Acme"),
        (False, False, "Borg"),
        (False, False, "Cole"),
    ]


@pytest.mark.parametrize(
    "columns",
    ["Region,Customer,Price", "Line,Region,Customer,Price", "Price,Customer", "Code,Region,Price", "Region,Shop,Price"],
)
def test_rows_that_are_sorted_anew_with_every_price_raised_find_their_own_notes(columns):
    def table(order, rise):
        def row(line, n):
            cells = {"Line": line, "Region": f"Area {n % 20}", "Shop": f"Shop {n // 20}", "Code": 7_000 + n}
            return ",".join(
                str({**cells, "Customer": f"Firm {n}", "Price": 100 + n + rise}[c]) for c in columns.split(",")
            )

        text = "\n".join([columns, *(row(line, n) for line, n in enumerate(order, 1))])
        return read_file(name="p.csv", data=text.encode()).passages

    order = random.Random(1).sample(range(300), 300)
    pairs = pair_passages(table(range(300), 0), table(order, 3))
    assert {index: pair.old for index, pair in pairs.items()} == dict(enumerate(order))
