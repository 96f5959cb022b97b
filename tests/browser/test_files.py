import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_a_folder_is_sent_with_its_paths_and_an_assumption_is_reversed_in_one_click(visitor, page, tmp_path):
    def send(stalls):
        for year, count in stalls.items():
            (tmp_path / "fair" / year).mkdir(parents=True, exist_ok=True)
            (tmp_path / "fair" / year / "plan.txt").write_text(f"The fair has {count} stalls.\n\nGates open at noon.")
        page.goto(f"{visitor.url}/projects/{project}/files")
        page.set_input_files("[data-folder]", tmp_path / "fair")
        expect(page.locator("#received [data-upload-state=done]")).to_have_count(2, timeout=60_000)

    project = visitor.project()
    send({"2025": 40, "2026": 55})
    send({"2026": 60})
    page.locator("#received li", has_text="fair/2026/plan.txt").get_by_role("button", name="It is a separate").click()
    expect(page.get_by_role("button", name="It is a newer version")).to_be_visible(timeout=60_000)
    page.get_by_role("link", name="Review notes").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("fair/2026/plan (2).txt")
    expect(page.locator(".original .current")).to_have_text("The fair has 60 stalls.")
