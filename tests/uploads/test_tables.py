import datetime

import pytest

from tests.uploads.builders import read, texts, workbook


def test_a_row_keeps_its_column_names_and_its_number():
    row = read("stock.csv").passages[1]
    assert row.locator == "row 3"
    assert [(row.text[a:b], row.text[c:d]) for a, b, c, d in row.layout["cells"]] == [
        ("Item", "Smoked eel"),
        ("Supplier", "Nordkai"),
        ("Price", "1200.75"),
        ("Delivered", "2026-03-14"),
        ("Remark", 'Ask for "the good one"'),
    ]


def test_dates_and_numbers_stay_as_typed():
    assert texts("a.csv", "When;Cost\n01/02/2026;1.234,50\n") == ["When: 01/02/2026; Cost: 1.234,50"]


def test_a_table_with_no_header_loses_no_row_and_says_so():
    reading = read("a.csv", "Ana,34,Bar\nBen,41,Till\n")
    assert reading.passages[0].text == "Ana | 34 | Bar"
    assert "No column names" in reading.warnings[0]


def test_years_can_name_columns():
    assert texts("a.csv", "Team,2025,2026\nBar,4,6\n") == ["Team: Bar; 2025: 4; 2026: 6"]


def test_a_row_of_units_joins_the_header():
    assert texts("a.csv", "Item,Mass\n,kg\nFlour,25\n") == ["Item: Flour; Mass (kg): 25"]


def test_values_beyond_the_header_are_kept_and_flagged():
    reading = read("a.csv", "Item,Price\nBread,3\nMilk,2\nEel,1,200\n")
    assert reading.passages[2].text == "Item: Eel; Price: 1; Column 3: 200"
    assert "row 4" in reading.warnings[0]


def test_excel_values_read_as_the_sheet_shows_them():
    def arrange(sheet):
        sheet["B2"].number_format, sheet["C2"].number_format, sheet["D2"].number_format = "0%", "00000", '"€"0.00'

    data = workbook([["Day", "Share", "Code", "Cost"], [datetime.date(2026, 3, 1), 0.07, 501, 3.5]], arrange)
    assert texts("a.xlsx", data) == ["Day: 2026-03-01; Share: 7%; Code: 00501; Cost: €3.50"]


def test_excel_titles_merged_cells_and_grouped_headers():
    def arrange(sheet):
        for cells in ("A1:C1", "A3:A4", "B3:C3", "A5:A6"):
            sheet.merge_cells(cells)

    rows = [["Rota"], [], ["Team", "Shift"], [None, "Start", "End"], ["Bar", 7, 15], [None, 15, 23]]
    passages = read("a.xlsx", workbook(rows, arrange)).passages
    assert [(passage.heading, passage.locator, passage.text) for passage in passages] == [
        (["Rota"], "row 5", "Team: Bar; Shift Start: 7; Shift End: 15"),
        (["Rota"], "row 6", "Team: Bar; Shift Start: 15; Shift End: 23"),
    ]


def test_excel_names_what_it_left_out():
    def arrange(sheet):
        sheet.parent.create_sheet("Wages").sheet_state = "hidden"

    formula, hidden = read("a.xlsx", workbook([["Item", "Total"], ["Bread", "=1+1"]], arrange)).warnings
    assert "B2" in formula
    assert "Wages" in hidden


def test_json_lines_are_flattened_and_point_to_their_line():
    assert [(passage.locator, passage.text) for passage in read("orders.jsonl").passages] == [
        ("line 1", "item: Rye bread; price: 3.5; supplier.name: Müller; supplier.local: true"),
        ("line 2", "item: Café crème; price: 2.25; tags: cold, dairy"),
    ]


def test_two_tables_on_one_sheet_keep_their_own_names():
    rows = [["Name", "Role"], ["Ana", "Lead"], [], ["Sites"], ["City", "Size"], ["Rome", 3], ["Oslo", 2]]
    expected = ["Name: Ana; Role: Lead", "City: Rome; Size: 3", "City: Oslo; Size: 2"]
    assert texts("a.xlsx", workbook(rows)) == expected
    assert texts("a.csv", "\n".join(",".join(map(str, row)) for row in rows)) == expected


def test_a_gap_inside_a_table_does_not_start_another():
    assert texts("a.csv", "Name,Age\nAna,3\n\nBen,n/a\nCleo,5\n")[1:] == ["Name: Ben; Age: n/a", "Name: Cleo; Age: 5"]


def test_a_title_with_a_comma_is_not_the_header():
    assert texts("a.csv", "Rota, March 2026\nName,Role\nAna,Lead\nBen,Cook\n")[0] == "Name: Ana; Role: Lead"


def test_a_column_with_no_name_does_not_hide_the_header():
    assert texts("a.csv", "Name,Role,\nAna,Lead,x\nBen,Cook,y\n")[0] == "Name: Ana; Role: Lead; Column 3: x"


def test_labels_and_values_in_a_document_are_not_a_header():
    assert texts("a.md", "| | |\n|-|-|\n| Owner | Ana |\n| Due | Friday |") == ["Owner: Ana", "Due: Friday"]


@pytest.mark.parametrize("units", [",£,£,£,£", ",(£),,(£),"])
def test_units_between_groups_and_names_keep_both(units):
    assert texts("a.csv", f",2024,,2025,\n{units}\nItem,Budget,Actual,Budget,Actual\nHall,400,380,450,470\n") == [
        "Item: Hall; 2024 Budget (£): 400; 2024 Actual (£): 380; 2025 Budget (£): 450; 2025 Actual (£): 470"
    ]


@pytest.mark.parametrize(
    "accounts",
    [
        "Receipts,2024,2025\nPrecept,450,475\nTotal,450,475\nPayments,,\nClerk,180,185\nHall,20,25\n",
        "Receipts,2024,2025\nPrecept,450,475\nGrant,10,15\n,,\nPayments,,\nClerk,180,185\nHall,20,25\n",
        "Receipts,2024,2025\nPrecept,450,475\nGrant,10,15\nPayments,2024,2025\nClerk,180,185\nHall,20,25\n",
        "Receipts,2024,2025\nPrecept,450,475\nGrant,10,15\nPayments,,\nClerk,180,185\nHall,20,25\n",
        "2024,Receipts,2025\n450,Precept,475\n450,,475\n,Payments,\n180,Clerk,185\n20,Hall,25\n",
    ],
)
def test_a_payment_is_not_called_a_receipt(accounts):
    passages = read("a.csv", accounts).passages
    assert [passage.heading for passage in passages] == [["Receipts"]] * 2 + [["Payments"]] * 2
    assert sorted(passages[2].text.split("; ")) == ["2024: 180", "2025: 185", "Clerk"]


def test_a_row_with_no_figures_is_not_a_section():
    assert texts("a.csv", "Club,Points\nTotal Fitness,30\nRovers,\nUnited,12\n")[2] == "Club: United; Points: 12"
    assert texts("a.csv", "Fruit,Boxes\nApples,3\nPears,\nPlums,4\n")[1:] == ["Fruit: Pears", "Fruit: Plums; Boxes: 4"]


def test_a_first_row_that_markdown_forces_into_the_header_names_nothing():
    motion = "| Status | Carried |\n|-|-|\n| Moved By | Ana |\n| Seconded By | Ben |\n"
    assert texts("a.md", motion) == ["Status: Carried", "Moved By: Ana", "Seconded By: Ben"]
    assert texts("a.md", "| Raffle | $10 | $85 |\n|-|-|-|\n| Tools | $20 | $382 |\n") == [
        "Raffle | $10 | $85",
        "Tools | $20 | $382",
    ]
