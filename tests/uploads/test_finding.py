from rooms.memory.uploads.finding import find_files
from tests.support import api_as, api_path
from tests.uploads.steps import save_all, upload


def found(project, query):
    return [(each.upload.name, each.passage) for each in find_files(engagement=project, query=query)]


def test_files_are_found_by_name_kind_and_content(project, olga):
    upload(project, olga, "minutes.txt", "The budget was approved.\n\nWe hired two stewards.")
    save_all(project, olga)
    upload(project, olga, "Budget_2027.csv", "Item,Cost\nFireworks,900\n")
    assert found(project, "find the file about the budget") == [
        ("Budget_2027.csv", ""),
        ("minutes.txt", "The budget was approved."),
    ]
    assert found(project, "steward") == [("minutes.txt", "We hired two stewards.")]
    assert found(project, "fireworks") == found(project, "spreadsheet") == [("Budget_2027.csv", "")]
    assert found(project, "zeppelin") == []
    assert len(found(project, "show my files")) == 2


def test_only_the_newest_version_is_listed(project, olga):
    for _ in range(2):
        upload(project, olga, "minutes.txt", "Hello.")
    results = api_as(olga).get(api_path(project, "/uploads/search?q=minutes")).json()["results"]
    assert [result["upload"]["version"] for result in results] == [2]
