"""Empty, loading, failing, stale and awkward days."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.news import BRIDGE, NURSES, UNRELATED, articles


def test_an_empty_database_says_what_to_do_and_the_day_appears_by_itself(ingest, visit):
    explorer = visit(clock=True)
    assert explorer.texts("h1") == ["No articles yet"] and "newstree ingest" in explorer("code").inner_text()
    ingest(articles(BRIDGE + UNRELATED))
    explorer.page.clock.run_for(11_000)
    expect(explorer("h1")).to_have_text("Tuesday 4 March 2025")


def test_a_day_of_one_article(ingest, visit):
    ingest(articles(UNRELATED[:1]))
    explorer = visit()
    assert explorer.texts("#list h2") == ["No topics at this cut"]
    assert explorer.texts("#names .text") == UNRELATED[:1]
    for grain in ("Themes", "Desks", "Stories"):
        explorer.click("#grains a", has_text=grain)
    explorer.click("#tab-standalone").follow(".tray .headline")
    assert explorer.texts("h1") == UNRELATED[:1]
    assert explorer.go("briefing").texts(".stories li") == ["No topics at this cut"]


def test_the_list_is_there_while_the_tree_loads(explorer):
    held = []
    explorer.page.route("**/ui/view*", lambda route: held.append(route))
    with explorer.page.expect_request("**/ui/view*"):
        explorer.page.reload()
    expect(explorer("#main")).to_have_attribute("aria-busy", "true")
    assert explorer.labels
    assert "Drawing the tree" in explorer("#plot").evaluate("plot => getComputedStyle(plot, '::before').content")
    explorer.page.unroute("**/ui/view*")  # lets the held request go
    assert explorer.settle().texts("#names .text")


def test_a_lost_connection_keeps_the_view_and_offers_to_try_again(explorer):
    before = explorer.labels
    explorer.page.route("**/ui/view*", lambda route: route.abort())
    explorer("#count").fill("5")
    expect(explorer("#toast")).to_contain_text("The server cannot be reached.")
    assert explorer.labels == before
    explorer.page.unroute("**/ui/view*")
    assert len(explorer.click("#retry").labels) == 5
    expect(explorer("#toast")).to_be_hidden()
    explorer.forgive("ERR_FAILED")


def test_a_wrong_address_names_its_fault(explorer):
    for address, words in (
        ("?day=2025-01-01", "the stored days run from 2025-03-03 to 2025-03-05"),
        ("?height=tall", "height=tall"),
        ("?topics=0", "1 or more"),
        ("?since=noon", "since=noon"),
        ("topics/t-nothing", "no topic t-nothing"),
        ("articles/a-nothing", "no such article"),
    ):
        expect(explorer.go(address)("main")).to_contain_text(words)
    explorer.forgive("the server responded with a status of 40")


def test_stale_data_is_flagged(ingest, visit, cli):
    ingest(articles(BRIDGE + UNRELATED))
    explorer = visit()
    assert not explorer("#stale").count()
    expect(visit(stale_after_hours=1e-9)("#stale")).to_contain_text("No ingest has run")
    cli("ingest", "missing.jsonl", status=1)
    expect(explorer.go("")("#stale")).to_contain_text("The last ingest failed.")


def test_a_wall_screen_follows_an_ingest(ingest, visit):
    ingest(articles(BRIDGE + UNRELATED))
    explorer = visit(clock=True)
    assert len(explorer.labels) == 1
    ingest(articles(NURSES, "n"))
    explorer.page.clock.fast_forward(31_000)
    expect(explorer(".topic")).to_have_count(2)
    explorer.settle()

    ingest(articles(NURSES, "later", "2025-03-05"))
    explorer.page.clock.fast_forward(31_000)
    expect(explorer("h1")).to_have_text("Wednesday 5 March 2025")


def test_embargoes_are_marked_for_editors_and_kept_from_everyone_else(ingest, visit, add_user):
    rows, year = articles(BRIDGE + UNRELATED), datetime.now(UTC).year + 2
    rows[0]["embargo_until"], rows[1]["embargo_until"] = "9999-12-31", f"{year}-06-01T09:30:00Z"
    ingest(rows)
    explorer = visit().click(".topic h2 a")
    assert explorer.texts(".face .badge.bad") == ["2 under embargo"]
    assert sorted(explorer.texts(".article .badge")) == [
        f"Embargoed until 1 Jun 09:30 ({year})",
        "Embargoed until further notice",
    ]
    assert explorer.download()["topics"][0]["size"] == 3
    explorer.go("briefing")
    assert explorer.texts(".handling .badge") == ["2 embargoed articles are left out"]
    assert not any(title in explorer.page.content() for title in BRIDGE[:2])

    add_user("vic", "--role", "viewer")
    explorer.go("").sign_in("vic").click(".topic h2 a")
    assert sorted(explorer.texts(".open .headline")) == sorted(BRIDGE[2:])
    assert not explorer("#publish, #rename, .tick").count()
