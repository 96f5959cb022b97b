from playwright.sync_api import expect


def test_searching_as_you_type_filtering_asking_and_going_back(server, page, visitor):
    project = visitor.project()
    visitor.save(project, ["We met on Monday. The budget is 40000 euros.", "The venue is Hall B."], source="Minutes")
    visitor.save(project, ["Posters have their own budget."], source="Publicity")
    page.goto(f"{server.url}/projects/{project}/search")

    page.get_by_label("Search saved notes").press_sequentially("budg")
    expect(page.locator("#hits mark")).to_have_text(["budget", "budget"])
    page.get_by_text("Filter these results").click()
    page.get_by_label("Source").select_option(label="Publicity")
    expect(page.locator("#hits li .text")).to_have_text(["Posters have their own budget."])

    page.goto(f"{server.url}/projects/{project}/ask")
    page.go_back()
    expect(page.get_by_label("Search saved notes")).to_have_value("budg")
    expect(page.get_by_label("Source").locator(":checked")).to_have_text("Publicity")
    expect(page.locator("#hits li .text")).to_have_text(["Posters have their own budget."])

    page.go_forward()
    page.get_by_label("Question").fill("Where is the venue?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator("#answers mark")).to_have_text("Hall B")
    page.locator("#answers .chip").click()
    expect(page.locator("h1")).to_contain_text("#2")
    page.go_back()
    expect(page.get_by_label("Question")).to_have_value("Where is the venue?")
    expect(page.locator("#answers mark")).to_have_text("Hall B")
