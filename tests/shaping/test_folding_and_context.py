"""Which lines of minutes fold into one, and which of the words around it a line keeps."""

from loomworks.inference import local
from rooms.shaping.selectors import blocks_of
from tests.shaping.drafting import draft, texts
from tests.shaping.minutes import minutes, sections
from tests.support import need


def test_a_repeat_folds_but_a_different_name_or_sum_does_not(project, olga):
    said = "- The committee decided to hire Acme for the stage lights at £{}.\n"
    text = said.format(900) + said.format(950) + said.format(900).replace("Acme", "Bolt")
    minutes(
        project,
        olga,
        {"2024-05-01": text + "\n## Decisions\n\n- Hire Acme for the stage lights at £900, as decided.\n"},
    )
    rows = blocks_of(draft(project, olga, "decision_log")).filter(kind="row")
    assert [row.citations.count() for row in rows] == [1, 1, 2]
    assert ["£950" in rows[0].text, "Bolt" in rows[1].text] == [True, True]


def test_a_decision_in_the_summary_and_the_body_is_one_row_with_both_sources(project, olga):
    summary = "## Summary\n\nThe board agreed to replace the boiler before the winter sets in."
    body = "## Heating\n\nAfter a long debate, the board agreed to replace the old boiler before winter."
    minutes(project, olga, {"2024-05-08": f"{summary}\n\n{body}"})
    [row] = [block for block in blocks_of(draft(project, olga, "decision_log")) if "boiler" in block.text]
    assert row.citations.count() == 2


def test_a_decision_leaves_behind_the_asides_and_whole_sentences_above_it(project, olga):
    aside = "* The working party reported. (Note: its papers were read and approved by the clerk.)"
    nested = "  * Hall fees\n\n    It was agreed that the fees would rise in May."
    listed = "* Looked at six tickets. Two were small.\n  * Issue #12: Decision: Repaint the porch"
    minutes(project, olga, {"2024-03-05": f"{aside}\n\n{nested}\n\n{listed}"})
    rows = texts(draft(project, olga, "decision_log"))
    [fees], [porch] = ([row for row in rows if word in row] for word in ("fees would rise", "porch"))
    assert "clerk" not in fees and "tickets" not in porch


def test_a_brief_says_what_its_subject_is_and_folds_mere_mentions(project, olga):
    need(local.fetch(local.EMBEDDER), "the embedding model")
    defined = "The Tool Library is a shed from which members borrow tools."
    said = [
        f"The Tool Library roof is a worry to some members.\n\n{defined}",
        "The committee discussed the Tool Library and its rota.",
        "The committee talked about the status of the Tool Library and next steps.",
        "Members discussed opening hours for the Tool Library.",
        "The Tool Library opened on Saturday, and lent 40 tools.",
    ]
    minutes(project, olga, {f"2024-0{month}-10": text for month, text in enumerate(said, 1)})
    brief = sections(draft(project, olga, "one_pager", about="Tool Library"))
    assert brief["Background"] == [f"{defined[:-1]} (10 January 2024)."]
    [row] = [row for row in brief["How it got here"] if "came up again" in row or "discuss" in row]
    assert row.startswith("10 February 2024") and "It came up again: 10 March 2024" in row
