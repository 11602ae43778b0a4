import json
import os
import random
import shutil
from pathlib import Path

import pytest
from scipy.stats import binomtest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from aspectlex import cli
from aspectlex.outputs.report.findings import interval
from aspectlex.outputs.report.page import report_data
from aspectlex.store.runs import Run
from conftest import write_lines

HOSTILE = "</script><script>ran=1</script><img src=x onerror=ran=1>"


def planted_reviews():
    """Cords cost three stars and lids none. Motors fail from October. Only four people mention the spout."""
    chooser = random.Random(0)
    for number in range(1200):
        month, item = number % 12 + 1, chooser.choice(["good", "poor"])
        cord, motor = (
            chooser.random() < (0.6 if item == "poor" else 0.1),
            chooser.random() < (0.4 if month > 9 else 0.03),
        )
        said = ["The handle is great.", f"The cord is {'awful' if cord else 'excellent'}."]
        said += ["The lid is flimsy."] * (number % 5 < 3) + ["The motor is terrible."] * motor
        said += ["The spout is superb. The spout is great."] * (number < 4)
        said += ["My old one had a terrible base."] * (item == "poor" and number < 20)
        name = f"Acme {item} <b>kettle</b> {HOSTILE}"
        yield {
            "text": " ".join([*said, f"No. {number}"]),
            "rating": 2 if cord else 5,
            "date": f"2024-{month:02}-01",
            "item_id": item,
            "product_title": name,
        }
    yield from ({"text": f"😀屏幕很清晰。{number}"} for number in range(9))
    yield from ({"text": f"The hinge is great, says {HOSTILE} {number}"} for number in range(9))
    yield {"text": "", "title": "", "note": HOSTILE}


@pytest.fixture(scope="module")
def planted_run(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert cli.main(["refresh", write_lines(folder / "in.jsonl", planted_reviews()), "--out", str(folder / "out")]) == 0
    return Run(str(folder / "out"))


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    offline = "disable-quic disable-background-networking disable-component-update disable-sync"
    for flag in f"headless disable-gpu no-first-run {offline}".split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def test_the_findings_recover_what_was_planted(planted_run):
    [domain] = report_data(planted_run, 10**7)["domains"]
    features, rows = {f["name"]: f for f in domain["features"]}, [row for row in planted_reviews() if "rating" in row]
    assert features["cord"]["cost"]["cost"] == pytest.approx(5 - sum(row["rating"] for row in rows) / len(rows))
    assert abs(features["lid"]["cost"]["cost"]) < features["lid"]["cost"]["margin"]
    assert [name for name, feature in features.items() if feature["rise"]] == ["motor"]
    assert (domain["periods"][0], domain["reviewsByPeriod"]) == ("2024-01", [100] * 12)


def test_the_page_leaves_entries_out_to_stay_within_its_size(planted_run):
    whole = report_data(planted_run, 10**7)
    room = len(json.dumps(whole, ensure_ascii=False, separators=(",", ":")).encode()) - 500
    [domain] = report_data(planted_run, room)["domains"]
    assert 0 < len(domain["entries"]) < domain["pairs"] == len(whole["domains"][0]["entries"])


def test_every_view_works_in_chromium_and_text_stays_text(planted_run, browser, run, tmp_path):
    def view(name):
        browser.find_element(By.XPATH, f"//nav/button[.='{name}']").click()
        return browser.find_element(By.ID, "view").text

    def entry(query):
        view("Lexicon")
        browser.find_element(By.ID, "query").clear()
        browser.find_element(By.ID, "query").send_keys(query)
        return browser.find_element(By.CSS_SELECTOR, "details[open]")

    run("report", planted_run.location, "--to", tmp_path / "again.html")
    assert (tmp_path / "again.html").read_text().strip() == Path(planted_run.location, "report.html").read_text()
    browser.get((tmp_path / "again.html").as_uri())
    assert browser.find_element(By.CLASS_NAME, "lead").text.startswith("Most complaints are about ")
    worst = browser.find_element(By.CSS_SELECTOR, "details.topic[open]")
    assert "lid" in worst.text
    assert not {"great", "excellent"} & {mark.text for mark in worst.find_elements(By.TAG_NAME, "mark")}
    lead = browser.find_element(By.ID, "features").text
    assert lead.startswith("People love handle, ")
    assert "spout" not in lead
    assert "They criticise lid, motor, cord. Complaints about cord" in lead
    assert len(browser.find_elements(By.CLASS_NAME, "js-plotly-plot")) == 3

    view("Products")
    for name, word in (("product", "poor"), ("rival", "good")):
        choice = Select(browser.find_element(By.ID, name))
        choice.select_by_index(next(n for n, option in enumerate(choice.options) if word in option.text))
    assert "Worse than the rival: cord." in view("Products")
    assert "Acme poor <b>kettle</b>" in browser.find_element(By.CLASS_NAME, "legend").text
    rival = browser.find_element(By.CSS_SELECTOR, "details.rival").text
    assert "loses in 0" in rival
    assert "My old one had a terrible base." in rival
    assert "motor" in view("Trends")
    assert [mark.text for mark in entry("清晰").find_elements(By.TAG_NAME, "mark")][:2] == ["屏幕", "清晰"]
    assert "<script>ran=1</script>" in entry("hinge").text
    assert "word list calls the word good" in entry("hinge").text
    assert "1 empty" in view("Checks")
    assert all(map(view, ("Flips", "Topics")))
    assert browser.execute_script("return [window.ran, performance.getEntriesByType('resource').length]") == [None, 0]
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []


def test_words_that_flip_are_found(demo_run):
    phones = report_data(demo_run, 10**7)["domains"][0]
    [high] = [flip for flip in phones["flips"] if flip["opinion"] == "high"]
    assert (high["positive"][0][0], high["negative"][0][0]) == ("resolution", "price")


@pytest.mark.parametrize(("count", "total"), [(0, 3), (3, 3), (40, 200)])
def test_intervals_are_wilsons(count, total):
    assert interval(count, total) == pytest.approx(
        tuple(binomtest(count, total).proportion_ci(method="wilson")), abs=1e-4
    )
