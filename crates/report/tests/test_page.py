"""The report page in a real browser. `scripts/test-page` runs this."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

RESULTS = Path(__file__).parents[3] / "results"
PAGES = sorted(RESULTS.glob("*/index.html"))
DESKTOP, PHONE = (1280, 800), (390, 844)
MARKUP = "<img src=x onerror=alert(1)> & </svg>"

# The texts of plots that reach outside their picture.
CLIPPED = """() => [...document.querySelectorAll("svg text")].filter(text => {
    const own = text.getBoundingClientRect(), all = text.closest("svg").getBoundingClientRect();
    return own.width > 0 && (own.left < all.left - 1 || own.right > all.right + 1
        || own.top < all.top - 1 || own.bottom > all.bottom + 1);
}).map(text => text.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def visit(browser):
    """Opens a page offline, and checks afterwards that it asked for nothing else."""
    context, requests, opened = browser.new_context(offline=True), [], []
    context.on("request", lambda request: requests.append(request.url))

    def open_page(path, size=DESKTOP):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        opened.append(path.as_uri())
        page.goto(opened[-1])
        return page

    yield open_page
    context.close()
    assert requests == opened


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.parent.name)
def test_a_page_fits_a_desktop_and_a_phone(visit, path):
    for size in [DESKTOP, PHONE]:
        page = visit(path, size)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        assert page.locator("svg").count() > 0 and page.evaluate(CLIPPED) == []


def test_the_answer_comes_first_and_the_details_unfold(visit):
    page = visit(RESULTS / "table4/index.html", PHONE)
    verdict, answer = page.locator(".claim"), page.locator(".finding")
    box = verdict.bounding_box()
    assert box["y"] + box["height"] < PHONE[1] and "Verdict" in verdict.inner_text()
    assert all(words in answer.inner_text() for words in ["rank", "significant", "doing nothing"])
    assert page.locator("h2").all_inner_texts() == [
        "Findings",
        "Ranks",
        "Tables",
        "Recall by class",
        "What tuning chose",
        "Fallbacks",
        "Reproduce",
    ]
    ranks = page.locator("svg").first.bounding_box()
    assert ranks["x"] + ranks["width"] <= PHONE[0]
    edge = page.get_by_text("(edge)").first
    assert not edge.is_visible()
    page.get_by_text("MC-CCR with C5.0.", exact=True).click()
    assert edge.is_visible()


def test_one_data_set_gets_intervals_and_its_labels_stay_text(visit, tmp_path):
    rows = "".join(f"{row % 17},{MARKUP if row % 5 == 0 else 'usual'}\n" for row in range(100))
    (tmp_path / "d.csv").write_text(f"x,y\n{rows}")
    (tmp_path / "e.toml").write_text(f"""
        title = "{MARKUP}"
        datasets = [{{ path = "d.csv" }}]
        samplers = [{{ name = "none" }}, {{ name = "smote", label = "{MARKUP}" }}]
        classifiers = [{{ name = "cart" }}]
    """)
    subprocess.run([os.environ["SKEWBENCH"], "e.toml"], cwd=tmp_path, check=True)
    page = visit(tmp_path / "results/e/index.html")
    assert "corrected t-test" in page.locator(".finding").inner_text()
    assert "Ranks" not in page.locator("h2").all_inner_texts()
    assert page.locator("h1").inner_text() == MARKUP and page.locator("img").count() == 0
    assert MARKUP in page.locator("svg").first.text_content()


def test_a_leaderboard_sorts_and_filters(visit, tmp_path):
    (tmp_path / "e.toml").write_text(f"""
        datasets = ["glass", "wine", "ecoli"]
        metrics = ["avacc", "brier"]
        validation = {{ folds = 2, repeats = 1 }}
        samplers = [{{ name = "none" }}, {{ name = "smote" }}]
        classifiers = [{{ name = "cart" }}, {{ name = "knn" }}]
        pipelines = [{{ label = "{MARKUP}", classifier = "naive-bayes" }}]
        tables = [{{ kind = "leaderboard" }}]
    """)
    subprocess.run([os.environ["SKEWBENCH"], "e.toml"], cwd=tmp_path, check=True)
    page = visit(tmp_path / "results/e/index.html")
    labels = page.locator(".leaderboard tbody th")
    assert MARKUP in labels.all_inner_texts() and page.locator("img").count() == 0
    for is_descending in [False, True]:
        page.get_by_role("button", name="Brier score").last.click()
        shown = page.locator(".leaderboard tbody td:last-child").all_inner_texts()
        assert len(set(shown)) > 2 and shown == sorted(shown, key=float, reverse=is_descending)
    page.get_by_role("searchbox").fill("KNN smote")
    assert labels.all_inner_texts() == ["smote + knn"]
