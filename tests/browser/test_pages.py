"""The player and the report, in Chromium and Firefox. SLIDETILE names the command."""

import os
import shlex
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture
def run(tmp_path):
    command = os.path.abspath(os.environ["SLIDETILE"])
    environment = {**os.environ, "SLIDETILE_CACHE": str(tmp_path / "cache")}
    return lambda *words: subprocess.run([command, *words], cwd=tmp_path, env=environment, check=True)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
        else:
            yield playwright.firefox.launch(
                # This channel drives an ordinary Firefox, in place of Playwright's patched one.
                channel="moz-firefox",
                executable_path=shutil.which("firefox-esr") or shutil.which("firefox"),
                # Playwright does not see a page come back from the back-forward cache.
                firefox_user_prefs={"browser.sessionhistory.max_total_viewers": 0},
            )


@pytest.fixture
def page(browser):
    """Fails the test if the page raises an error or asks for anything but its own file."""
    page = browser.new_page()
    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    own_file = page.url
    page.close()
    assert faults == []
    # Firefox reports no request for a local file.
    assert set(requests) == ({own_file} if browser.browser_type.name == "chromium" else set())


def test_the_player_steps_plays_and_pauses(run, page, tmp_path):
    run("solve", "8 6 7/2 5 4/3 0 1", "--html", "play.html")
    page.goto((tmp_path / "play.html").as_uri())
    status, board = page.locator("#status"), page.locator("#board")
    expect(board).to_have_attribute("aria-label", "Board: 8 6 7 2 5 4 3 0 1")
    start = board.screenshot()
    page.click("#next")
    page.keyboard.press("ArrowRight")
    expect(status).to_contain_text("Move 2 of 31")
    assert board.screenshot() != start
    page.keyboard.press("ArrowLeft")
    page.click("#back")
    assert board.screenshot() == start

    page.click("h1")
    page.keyboard.press("-")
    expect(page.locator("#speed")).to_have_value("2")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(status).not_to_contain_text("Move 0 ", timeout=60_000)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    page.select_option("#speed", "1000")
    page.click("#play")
    expect(status).to_contain_text("Finished!", timeout=60_000)
    expect(board).to_have_attribute("aria-label", "Board: 1 2 3 4 5 6 7 8 0")
    page.keyboard.press("Home")
    expect(status).to_have_text("Move 0 of 31")


@pytest.mark.parametrize(
    ("goal", "shown", "moves", "verdict"),
    [
        ("top-row", "1 2 3 ? ? ?", "D", "Finished!"),
        ("rows", "1 2 3 4 5 0", "DL", "Finished!"),
        ("1 2 3/0 ? ?", "1 2 3 0 ? ?", "DLL", "Finished!"),
        ("left-column", "1 ? ? 4 ? ?", "D", "Not solved."),
    ],
)
def test_the_player_knows_a_partial_goal(page, tmp_path, goal, shown, moves, verdict):
    words = ["check", "1 2 0/5 4 3", moves, "--goal", goal, "--html", "play.html", "--tables", "tables"]
    subprocess.run([os.path.abspath(os.environ["SLIDETILE"]), *words], cwd=tmp_path, check=False)
    page.goto((tmp_path / "play.html").as_uri())
    expect(page.locator("#goal")).to_have_attribute("aria-label", f"Goal: {shown}")
    page.keyboard.press("End")
    expect(page.locator("#status")).to_contain_text(verdict)


def test_the_player_takes_a_push_as_one_move(run, page, tmp_path):
    run("check", "0 1 2/4 5 3", "RLRRD", "--metric", "mtm", "--html", "play.html")
    page.goto((tmp_path / "play.html").as_uri())
    status, board = page.locator("#status"), page.locator("#board")
    expect(page.locator("#moves-text")).to_have_text("R L R2 D")
    expect(page.locator("#moves-text mark")).to_have_text(["R", "L"])
    page.keyboard.press("End")
    page.click("#back")
    expect(status).to_have_text("Move 3 of 4: Right 2")
    expect(board).to_have_attribute("aria-label", "Board: 1 2 0 4 5 3")
    page.click("#back")
    expect(status).to_have_text("Move 2 of 4: Left, wasted")
    expect(board).to_have_attribute("aria-label", "Board: 0 1 2 4 5 3")


def test_wasted_moves_are_listed_with_a_better_line_and_the_goal(run, page, tmp_path):
    run("check", "1 2 3/0 4 5/7 8 6", "RUDRD", "--html", "play.html")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((tmp_path / "play.html").as_uri())
    status = page.locator("#status")
    expect(page.locator("#goal")).to_have_attribute("aria-label", "Goal: 1 2 3 4 5 6 7 8 0")
    assert is_within(page, "#wasted", 1280, 720)
    page.get_by_role("button", name="2: Up").click()
    expect(status).to_have_text("Move 2 of 5: Up, wasted")
    page.click("#switch")
    expect(page.locator("#moves-text")).to_have_text("RRD")
    expect(status).to_have_text("Move 3 of 3: Down. Finished!", timeout=60_000)
    page.click("#switch")
    expect(status).to_have_text("Move 1 of 5: Right")


def test_space_presses_the_button_that_has_the_focus(run, page, tmp_path):
    run("solve", "8 6 7/2 5 4/3 0 1", "--html", "play.html")
    page.goto((tmp_path / "play.html").as_uri())
    page.focus("#next")
    page.keyboard.press("Space")
    expect(page.locator("#status")).to_contain_text("Move 1 of 31")
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize("way_back", ["history", "reload"])
def test_the_slider_is_right_after_coming_back(run, page, tmp_path, way_back):
    run("solve", "8 6 7/2 5 4/3 0 1", "--html", "play.html")
    player = (tmp_path / "play.html").as_uri()
    page.goto(player)
    page.fill("#seek", "20")
    page.click("#back")
    expect(page.locator("#seek")).to_have_value("19")
    if way_back == "reload":
        page.reload()
    else:
        page.goto("about:blank")
        page.go_back()
    page.evaluate("new Promise(done => setTimeout(done, 100))")
    expect(page.locator("#status")).to_contain_text(f"Move {page.input_value('#seek')} of 31")


def test_an_id_stays_text(run, page, tmp_path):
    name = "</title><script>document.body.remove()</script>{{data}}"
    (tmp_path / "board.csv").write_text(f"id,board\n{name},1 2/0 3\n")
    run("solve", "--file", "board.csv", "--html", "play.html", "--notation", "tile")
    page.goto((tmp_path / "play.html").as_uri())
    expect(page.locator("h1")).to_have_text(f"Board {name}")
    page.keyboard.press("End")
    expect(page.locator("#status")).to_have_text("Move 1 of 1: Left. Finished!")


def test_the_report_shows_its_plots_and_repeats(run, page, tmp_path):
    run("compare", "--sizes", "3,8", "--starts", "3", "--walk", "26", "--node-limit", "3000", "--seed", "1")
    page.goto((tmp_path / "comparison/report.html").as_uri())
    expect(page.locator("svg")).to_have_count(2)
    assert all(plot.bounding_box()["height"] > 300 for plot in page.locator("svg").all())
    expect(page.locator(".figures tr")).to_have_count(1 + 2 * 4)
    expect(page.locator(".figures")).to_contain_text("≥")

    assert "★" in page.locator("svg").last.text_content()
    run(*shlex.split(page.locator("pre").inner_text())[1:])
    first, again = (
        (tmp_path / name / "results.csv").read_text().splitlines() for name in ["comparison", "comparison/repeat"]
    )
    assert [row.split(",")[:5] for row in first] == [row.split(",")[:5] for row in again]


def is_within(page, selector, width, height):
    box = page.locator(selector).bounding_box()
    return box["x"] >= 0 and box["x"] + box["width"] <= width and box["y"] + box["height"] <= height


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1280, 600), (360, 640), (740, 360)])
def test_the_board_and_its_controls_need_no_scrolling(run, page, tmp_path, width, height):
    run("solve", "8 6 7/2 5 4/3 0 1", "--html", "play.html")
    page.set_viewport_size({"width": width, "height": height})
    page.goto((tmp_path / "play.html").as_uri())
    for selector in ["#board", "#seek", "#first", "#last", "#speed"]:
        assert is_within(page, selector, width, height), selector
    assert not scrolls_sideways(page)


def test_wasted_moves_are_marked_and_the_text_can_be_copied(run, page, tmp_path):
    run("check", "1 2 3/4 0 5/7 8 6", "2 2 5 6", "--notation", "number", "--html", "play.html")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((tmp_path / "play.html").as_uri())
    expect(page.locator("#moves-text mark")).to_have_text(["2"])
    for name, text in [("board", "1 2 3/4 0 5/7 8 6"), ("moves", "2 2 5 6")]:
        page.click(f"#copy-{name}")
        assert page.evaluate("navigator.clipboard.readText()") == text
        expect(page.locator(f"#copy-{name}")).to_have_text("Copied")
    page.click("#next")
    expect(page.locator("#status")).to_have_text("Move 1 of 4: tile 2, wasted")
    page.click("#copy-board")
    assert page.evaluate("navigator.clipboard.readText()") == "1 0 3/4 2 5/7 8 6"
    page.click("#last")
    expect(page.locator("#status")).to_have_text("Move 4 of 4: tile 6. Finished!")


@pytest.mark.parametrize("kind", ["heuristics", "partitions"])
def test_a_report_can_be_read_on_a_tablet_and_a_telephone(run, page, tmp_path, kind):
    name = "<script>oops()<b>&"
    (tmp_path / name).write_text("a a a\na b b\nb b 0\n")
    (tmp_path / "boards").write_text("8 6 7/2 5 4/3 0 1\n1 2 3/4 0 5/7 8 6\n")
    flags = {
        "heuristics": ["--sizes", "3", "--starts", "2", "--seed", "1"],
        "partitions": ["boards", "--partition", name],
    }
    run("compare", *flags[kind])
    page.set_viewport_size({"width": 768, "height": 1024})
    page.goto((tmp_path / "comparison/report.html").as_uri())
    assert page.evaluate(
        "[...document.querySelectorAll('html, .scroll')].every(it => it.scrollWidth <= it.clientWidth)"
    )
    assert "20x20" not in page.inner_text("body")
    page.set_viewport_size({"width": 360, "height": 640})
    assert not scrolls_sideways(page)
    assert (
        page.evaluate("Math.max(...[...document.querySelectorAll('td')].map(td => td.getBoundingClientRect().right))")
        <= 360
    )
    assert all(text.bounding_box()["height"] >= 9 for text in page.locator("svg text", has_text="0").all())
    if kind == "partitions":
        expect(page.locator("td").first).to_have_text(name)
        expect(page.locator("svg text", has_text=name)).to_have_count(4)
