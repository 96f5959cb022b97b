import pytest

from loomworks.jobs.runner import run_job
from loomworks.record.models import Text
from loomworks.record.verification import verify_engagement
from rooms.memory.selectors import held_versions, standing_versions
from rooms.memory.uploads.matching.identity import resemblance
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers.formats import read_file
from tests.archive.erasing import erase_source
from tests.support import api_as, api_path, run_jobs, signed_in
from tests.uploads.steps import held, receive, save_all, upload

STANDING = "\n\n".join(f"Standing order {n} of the allotment society applies to every plot holder." for n in range(12))
MINUTES = "# Minutes\n\n{}\n\nThe balance is £{}.\n\n" + STANDING
MARCH, APRIL = MINUTES.format("Date: 3 March 2026", 400), MINUTES.format("Date: 7 April 2026", 520)
PLAN = "Launch is in March.\n\nAna leads design.\n\nThe pier is closed."


def refile(project, person, received, filing):
    reply = api_as(person).post(api_path(project, f"/uploads/{received.id}/filing"), {"filing": filing})
    run_jobs("read_upload")
    return reply.status_code


def by_file(versions):
    files = {}
    for version in versions:
        files.setdefault(version.assertion.source.name, set()).add(version.content)
    return files


@pytest.mark.parametrize(
    ("old", "new", "is_version"),
    [
        (MARCH, APRIL, False),
        (MINUTES.format("## 3. März 2026", 400), MINUTES.format("## 7. April 2026", 520), False),
        (MINUTES.format("We met on 3 March.", 400)[11:], MINUTES.format("We met on 7 April.", 520)[11:], False),
        ("Invoice no. 17\n\n2025\n\nRent is £400.", "Invoice no. 31\n\n2026\n\nRent is £400.", False),
        ("Invoice for 2025: the total is £400.", "Invoice for 2026: the total is £400.", False),
        (PLAN, "Soup is served at noon.\n\nThe pier is closed.\n\nBen locks the gate at dusk.", False),
        (f"# 5 May 2026: cancelled\n\n{STANDING}", f"# 12 May 2026: cancelled\n\n{STANDING}", False),
        (*(MINUTES.format(f"All came.\n\nWe met on {day}.", n) for day, n in [("3 May", 4), ("7 June", 5)]), False),
        (*(MINUTES.format(f"All came.\n\nRent is due {day}.", n) for day, n in [("3 May", 4), ("7 June", 5)]), True),
        (MARCH, MARCH.replace("400", "410"), True),
        (MARCH, MARCH.replace("3 March", "4 March"), True),
        (MARCH, "# Minutes\n\nDate: 7 April 2026\n\nThe hedge was cut.\n\n" + MARCH, True),
        (PLAN, f"{PLAN}\n\n{STANDING}", True),
        ("The fee is £40.", "The fee is £45.", True),
    ],
)
def test_a_file_is_a_version_only_if_most_is_the_same_and_it_has_no_date_of_its_own(old, new, is_version):
    old, new = (read_file(name="a.md", data=text.encode()).passages for text in (old, new))
    assert resemblance(old, new).is_version == is_version


def test_two_months_minutes_stay_apart_and_a_correction_finds_its_own_month(project, olga):
    march = upload(project, olga, "minutes.md", MARCH)
    save_all(project, olga)
    april = upload(project, olga, "minutes.md", APRIL)
    assert (april.source.name, april.number, april.filing, set(april.counts)) == (
        "minutes (2).md",
        1,
        "separate",
        {"new"},
    )
    assert "because it has a date or number of its own" in signed_in(olga).get(april.get_absolute_url()).text
    save_all(project, olga)
    corrected = upload(project, olga, "minutes.md", MARCH.replace("400", "410"))
    assert (corrected.source, corrected.number, held(project)) == (march.source, 2, ["The balance is £410."])
    assert "It is a separate file" in signed_in(olga).get(corrected.get_absolute_url()).text
    assert verify_engagement(project).problem is None


def test_namesakes_that_are_read_out_of_order_stay_apart(project, olga):
    for each in reversed([receive(project, olga, "minutes.md", text) for text in (MARCH, APRIL, APRIL)]):
        run_job(each.job_id)
    assert sorted("The balance is £400." in notes for notes in by_file(held_versions(project)).values()) == [
        False,
        True,
    ]
    assert held(project).count("The balance is £520.") == 1


@pytest.mark.parametrize("save_first", [True, False])
@pytest.mark.parametrize("save_second", [True, False])
def test_a_version_that_is_really_a_separate_file_is_undone(project, olga, save_first, save_second):
    other = "Launch is in June.\n\nAna leads design.\n\nTea is free."
    upload(project, olga, "plan.txt", PLAN)
    if save_first:
        save_all(project, olga)
    second = upload(project, olga, "plan.txt", other)
    assert second.filing == "version"
    if save_second:
        save_all(project, olga)
    assert [refile(project, olga, second, "separate") for _ in range(2)] == [202, 202]
    save_all(project, olga)
    expected = {"plan.txt": set(PLAN.split("\n\n")), "plan (2).txt": set(other.split("\n\n"))}
    assert (by_file(standing_versions(project)), len(standing_versions(project))) == (expected, 6)
    assert verify_engagement(project).problem is None


def test_a_separate_file_that_is_really_a_version_can_go_there_and_back(project, olga, dana):
    upload(project, olga, "minutes.md", MARCH)
    save_all(project, olga)
    april = upload(project, olga, "minutes.md", APRIL)
    apart = by_file(held_versions(project))
    assert refile(project, dana, april, "version") == 403
    assert refile(project, olga, april, "version") == 202
    assert by_file(held_versions(project)) == {"minutes.md": {"Date: 7 April 2026", "The balance is £520."}}
    assert refile(project, olga, april, "separate") == 202
    assert by_file(held_versions(project)) == apart
    assert verify_engagement(project).problem is None


def test_a_version_that_a_later_one_builds_on_is_not_refiled(project, olga):
    _, second, _ = (upload(project, olga, "plan.txt", PLAN.replace("March", m)) for m in ("March", "May", "June"))
    assert refile(project, olga, second, "separate") == 409
    assert Upload.objects.values("source").distinct().count() == 1


def test_erasing_a_refiled_upload_takes_the_words_that_it_left_in_the_other_file(project, olga):
    upload(project, olga, "plan.txt", PLAN)
    second = upload(project, olga, "plan.txt", PLAN.replace("March", "Zanzibar") + "\n\nQuokkas came.")
    refile(project, olga, second, "separate")
    second.refresh_from_db()
    erase_source(second.source, olga)
    assert not Text.objects.filter(body__regex="Zanzibar|Quokkas").exists()
    assert sorted(held(project)) == sorted(PLAN.split("\n\n"))
    assert verify_engagement(project).problem is None
