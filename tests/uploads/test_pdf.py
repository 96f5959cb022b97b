import pytest

from tests.uploads.builders import pdf, read, texts

PARAGRAPH = (
    "Responsibility for international administration remains with the organisation, whose representatives "
    "communicate recommendations about accommodation, transportation and documentation to number {}."
)


@pytest.mark.parametrize("columns", [1, 2])
def test_paragraphs_are_rebuilt_across_lines_columns_and_pages_without_the_furniture(columns):
    paragraphs = [PARAGRAPH.format(number) for number in range(100, 140)]
    setup = f"""
#set page(paper: "a6", columns: {columns}, header: [Harbour handbook], footer: context [Page #counter(page).display()])
#set par(justify: {"true" if columns == 1 else "false"})
#set text(hyphenate: true, size: 9pt)
"""
    passages = read("a.pdf", pdf(setup + "\n\n".join(paragraphs))).passages
    assert [passage.text for passage in passages] == paragraphs
    assert passages[0].locator == "page 1"
    assert passages[-1].locator != "page 1"


def test_headings_lists_tables_and_code():
    markup = """
= Guide
== Opening
Everyone who opens the building in the morning must:
- unlock the terrace
  - both gates
- count the float

#table(columns: (3cm, 4cm, 2cm), [Supplier], [Goods], [Day],
  [Nordkai], [Fish, smoked and fresh, brought to the back door], [Friday], [Mill], [Bread], [Monday])

Orders close at noon, and anything later than that waits for the following week.

```
till --close
```
"""
    passages = read("a.pdf", pdf(markup)).passages
    lead_in = "Everyone who opens the building in the morning must: "
    assert [passage.text for passage in passages] == [
        lead_in + "unlock the terrace",
        lead_in + "unlock the terrace: both gates",
        lead_in + "count the float",
        "Supplier: Nordkai; Goods: Fish, smoked and fresh, brought to the back door; Day: Friday",
        "Supplier: Mill; Goods: Bread; Day: Monday",
        "Orders close at noon, and anything later than that waits for the following week.",
        "till --close",
    ]
    assert passages[0].heading == ["Guide", "Opening"]


def test_a_real_hyphen_at_the_end_of_a_line_stays():
    markup = "#set page(width: 88pt, margin: 10pt)\nIt takes a two-thirds vote."
    assert texts("a.pdf", pdf(markup)) == ["It takes a two-thirds vote."]


def test_a_heading_that_opens_each_page_is_not_a_running_header():
    markup = "#pagebreak()\n".join(f"= Unit {n}\nThe rent of this unit is {n}00 a month.\n" for n in range(1, 6))
    assert [passage.heading for passage in read("a.pdf", pdf(markup)).passages] == [[f"Unit {n}"] for n in range(1, 6)]


def test_accounts_set_tight_under_dates_or_wrapped_names():
    markup = r"""
#table(columns: 3, stroke: none, inset: 1.5pt, [], [*31/05/2026*], [*30/04/2026*],
  [Bank], [\$5857.42], [\$4489.26], [Card takings], [\$403.93], [\$148.77], [All], [\$12265.31], [\$10638.03])

The treasurer then went through what had come in during the month.

#table(columns: (4cm, 1.6cm, 2.2cm), stroke: none, [*Source*], [*Last Month*], [*Yearly Average*],
  [Members], [\$4010], [\$4082], [Events], [\$1560], [\$1288])
"""
    found = texts("a.pdf", pdf(markup))
    assert found[0] == "Bank; 31/05/2026: $5857.42; 30/04/2026: $4489.26"
    assert found[-1] == "Source: Events; Last Month: $1560; Yearly Average: $1288"
