"""One run on planted reviews. Its tables, `show` and `export` are checked against its mentions."""

import random
import re
import shlex
import shutil
import tomllib
from collections import defaultdict
from datetime import date, timedelta

import openpyxl
import pytest

import aspectlex
from aspectlex import cli
from aspectlex.outputs.filters import Filters
from aspectlex.outputs.query import Query
from aspectlex.store.runs import Run
from conftest import read_lines, results, rows_of, write_lines

SAYINGS = [
    *("The staff was rude.", "The staff was friendly.", "The bathroom was dirty.", "The bathroom was clean."),
    *("The bed was uncomfortable.", "=1+1 The price was too high.", "The price was reasonable.", "I love it."),
]
CATALOGUE = "id,name,parent\nh1,Harbour Inn,\nh2,Summit Lodge,\nh2b,Summit Lodge annex,h2\nh9,Seaview Palace,\n"
BY = ["--by", "App Version", "--by", "age"]
COUNTS = ("reviews", "positive", "negative", "requests", "negative_rated", "negative_stars")


def reviews(count, sayings=SAYINGS, prefix="r"):
    rng = random.Random(prefix)
    return [
        {
            "review_id": f"{prefix}{number}",
            "text": " ".join(rng.choices(sayings, k=3)) + f" This is about booking {number}.",
            "item_id": rng.choice(["h1", "h2", "h2b", "h3", None]),
            "date": rng.choice([None, *(str(date(2025, 3, 1) + timedelta(day)) for day in range(25))]),
            "rating": rng.choice([None, 1, 2.5, 5]),
            "App Version": rng.choice([f"4.{minor}" for minor in range(15)]),
            "age": rng.choice([None, "n/a", *range(18, 70), *range(18, 70)]),
        }
        for number in range(count)
    ]


ROWS = reviews(300)
for row in ROWS[:40]:
    row["text"] += " My old one had a terrible shower."
for row in ROWS[30:60]:
    row["text"] += " The Seaview Palace has a wonderful pool."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    (folder / "products.csv").write_text(CATALOGUE)
    return folder


def refresh(folder, out, rows, *options):
    given = [write_lines(folder / "in.jsonl", rows), "--products", folder / "products.csv", *BY, *options]
    assert cli.main(list(map(str, ["refresh", "--out", out, *given]))) == 0
    return Run(str(out))


@pytest.fixture(scope="module")
def planted(spark, folder):
    return refresh(folder, folder / "out", ROWS)


@pytest.fixture(scope="module")
def mentions(planted):
    """Those about the reviews' own products."""
    return [mention for mention in planted.table("mentions").to_pylist() if not mention["rival"]]


@pytest.fixture(scope="module")
def staff(mentions):
    return next(mention for mention in mentions if mention["opinion"] == "rude")


def band(age):
    if age is None or not age.isdigit():
        return age
    low = int(age) // 10 * 10
    return "under 30" if low < 30 else "60 and over" if low == 60 else f"{low} to under {low + 10}"


def cells(row, timed):
    values = {"all": None, "product": row["item_id"] and row["item_id"][:2]}
    values |= {"app_version": row["app_version"], "age": band(row["age"])}
    yield from ((cut, value, None) for cut, value in values.items())
    yield from ((cut, values[cut], row["date"]) for cut in timed if row["date"])


@pytest.mark.parametrize(
    ("table", "keys", "timed"),
    [("topics", ["topic"], ["all", "product", "app_version", "age"]), ("points", ["topic", "point"], ["all"])],
)
def test_the_tables_count_distinct_reviews_with_their_denominators(planted, mentions, table, keys, timed):
    said, everyone = defaultdict(list), defaultdict(list)
    for mention in mentions:
        for cell in cells(mention, timed):
            said[*cell, *map(mention.get, keys)].append(mention)
    for review in planted.table("reviews").to_pylist():
        for cell in cells(review, timed):
            everyone[cell].append(review["rating"])

    def expected(key):
        sides = [
            {m["review_id"]: m["rating"] for m in said[key] if m["polarity"] == s} for s in ("positive", "negative")
        ]
        stars, all_stars = (list(filter(None, ratings)) for ratings in (sides[1].values(), everyone[key[:3]]))
        raised, asked = ({m["review_id"] for m in said[key] if every or m["request"]} for every in (True, False))
        counts = [len(raised), *map(len, sides), len(asked), len(stars), sum(stars)]
        return [*counts, len(everyone[key[:3]]), len(all_stars), sum(all_stars)]

    rows = planted.table(table).to_pylist()
    columns = (*COUNTS, "all_reviews", "all_rated", "all_stars")
    found = {(r["cut"], r["value"], r["period"], *map(r.get, keys)): list(map(r.get, columns)) for r in rows}
    assert len(found) == len(rows)
    assert found == {key: expected(key) for key in said}
    assert {row["product"] for row in rows if row["value"] == "h2"} == {"Summit Lodge"}


@pytest.mark.parametrize(("cut", "key"), [("product", "product_id"), ("age", "age"), ("app_version", "app_version")])
def test_the_query_layer_agrees_with_the_tables(planted, cut, key):
    columns = ("period", "topic", *COUNTS, "all_reviews", "all_stars")
    stored = {(r["value"], *map(r.get, columns)) for r in rows_of(planted, "topics") if r["cut"] == cut and r["period"]}
    rows = Query(planted).counts(Filters(), [cut, "period", "topic"])
    assert {(row[key], *map(row.get, columns)) for row in rows if row["period"]} == stored


def test_a_count_that_show_prints_leads_to_exactly_its_reviews(planted, mentions, staff, run, tmp_path):
    filters = ["--topic", staff["topic"].upper(), "--product", "summit", "--since", "2025-03-05", "--until", "2025-03"]
    shown = run("show", planted.location, *filters, "--by", "Age=under 30", "--polarity", "negative")
    expected = {
        m["review_id"]
        for m in mentions
        if (m["topic"], m["polarity"], band(m["age"])) == (staff["topic"], "negative", "under 30")
        and m["item_id"] in ("h2", "h2b")
        and (m["date"] or date.min) >= date(2025, 3, 5)
    }
    assert expected
    assert f" {len(expected)} criticise it" in shown
    assert "Complaints by day" in shown
    command = shlex.split(shown.partition("Every review: aspectlex ")[2])
    run(*command[:-1], to := tmp_path / "reviews.jsonl")
    texts = {row["review_id"]: row["text"] for row in ROWS}
    assert sorted((row["review_id"], row["text"]) for row in read_lines(to)) == [
        (i, texts[i]) for i in sorted(expected)
    ]
    run("export", planted.location, "--table", "mentions", "--point", staff["point"], "--to", to)
    assert len(read_lines(to)) == sum(m["point"] == staff["point"] for m in mentions)


@pytest.mark.parametrize("words", [[], ["staff"], ["staff", "rude"]])
def test_every_form_of_show_keeps_to_the_product(planted, run, words):
    shown = run("show", planted.location, *words, "--product", "h1")
    assert f"of {sum(row['item_id'] == 'h1' for row in ROWS)} reviews" in shown
    assert "Summit" not in shown
    assert f"of {len(ROWS)} " not in shown


def test_quotes_stand_on_their_own_side(planted, run):
    good, bad = run("show", planted.location, "staff").split("Bad:")
    assert set(re.findall("“(.*)”", good)) == {"The staff was friendly."}
    assert set(re.findall("“(.*)”", bad)) == {"The staff was rude."}


@pytest.mark.parametrize(
    ("options", "known"),
    [
        (["--domain", "inns"], "it has 'all'"),
        (["--topic", "zebra"], "'(overall)'"),
        (["--product", "zebra"], "'Harbour Inn'"),
        (["--by", "store=1"], "'app_version'"),
        (["--by", "age=7"], "'under 30'"),
        (["--since", "2026", "--until", "2025"], "is after"),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(planted, refusal, tmp_path, options, known):
    assert known in refusal("show", planted.location, *options)
    assert known in refusal("export", planted.location, "--to", tmp_path / "w.xlsx", *options)


def test_rivals_are_counted_apart_from_the_product(planted, run, refusal, tmp_path):
    blame, praise = ([row["review_id"] for row in rows if row["item_id"] == "h1"] for rows in (ROWS[:40], ROWS[30:60]))
    run("export", planted.location, "--table", "rivals", "--to", to := tmp_path / "rivals.jsonl")
    rows = [row for row in read_lines(to) if row["product"] == "Harbour Inn" and row["topic"] is None]
    assert {row["rival_id"]: (row["rival"], row["wins"], row["losses"]) for row in rows} == {
        "rival:(unnamed)": ("(another product)", len(blame), 0),
        "h9": ("Seaview Palace", 0, len(praise)),
    }
    shown = run("show", planted.location, "--rival", "seaview", "--product", "h1")
    assert f"Seaview Palace: the product wins in 0 and loses in {len(praise)}" in shown
    assert set(re.findall("“(.*)”", shown)) == {"The Seaview Palace has a wonderful pool."}
    assert "shower" not in run("show", planted.location)
    assert "'Seaview Palace'" in refusal("show", planted.location, "--rival", "zebra")
    run("export", planted.location, "--table", "reviews", "--rivals", "--product", "h1", "--to", to)
    assert {row["review_id"] for row in read_lines(to)} == {*blame, *praise}


def test_the_workbook(planted, mentions, staff, run, tmp_path):
    run("export", planted.location, "--to", tmp_path / "w.xlsx")
    book = openpyxl.load_workbook(tmp_path / "w.xlsx")
    rude = len({m["review_id"] for m in mentions if (m["point"], m["item_id"]) == (staff["point"], "h1")})
    stays = sum(row["item_id"] == "h1" for row in ROWS)
    [row] = (row for row in book["Worst points"].values if row[:3] == ("Harbour Inn", staff["topic"], staff["point"]))
    assert (row[3], row[4], row[7]) == (rude, stays, "The staff was rude.")
    heading, *products = book["Complaints by product"].values
    [row] = (row for row in products if row[0] == "Harbour Inn")
    assert row[heading.index(staff["topic"])] == pytest.approx(rude / stays)
    formulas = [cell for row in book["Worst points"] for cell in row if str(cell.value).startswith("=")]
    assert {cell.data_type for cell in formulas} == {"s"}


def test_annotate_gives_the_topics_of_the_refresh(planted, mentions, tmp_path):
    aspectlex.load(planted.location).save(tmp_path / "saved")
    annotated = aspectlex.load(tmp_path / "saved").annotate_many(ROWS)
    own = [(one["review_id"], m) for one in annotated for m in one["mentions"] if not m["rival"]]
    found = [(review_id, m["opinion_span"], m["topic"], m["point"]) for review_id, m in own]
    assert sorted(found) == sorted((m["review_id"], m["opinion_span"], m["topic"], m["point"]) for m in mentions)


def test_a_night_keeps_the_topics_adds_a_new_one_and_equals_a_run_given_them(planted, mentions, folder, run, tmp_path):
    out, kept = shutil.copytree(folder / "out", tmp_path / "out"), tmp_path / "kept.toml"
    run("topics", out, "--to", kept)
    assert tomllib.loads(kept.read_text())["topics"].keys() == {m["topic"] for m in mentions} - {"(overall)", None}
    tonight = ROWS + reviews(20, ["The wifi was unreliable.", "The wifi was too slow."], "n")
    night = refresh(folder, out, tonight)
    [new] = {m["topic"] for m in rows_of(night, "mentions") if m["review_id"].startswith("n")}
    assert f"new topic in en/all: {new}" in run("diff", out)
    before, after = (
        {(m["review_id"], *m["opinion_span"], m["topic"]) for m in rows_of(one, "mentions")} for one in (planted, night)
    )
    assert before < after
    refresh(folder, tmp_path / "fresh", tonight, "--topics", kept)
    assert results(tmp_path / "fresh") == results(out)


def test_a_run_names_the_columns_that_would_serve_and_forget_erases_a_topic(spark, run, tmp_path):
    theirs = [row | {"user_id": "u1"} for row in reviews(12, ["The elevator was noisy."], "x")]
    printed = run("refresh", write_lines(tmp_path / "in.jsonl", ROWS[:200] + theirs), "--out", out := tmp_path / "out")
    assert "Columns that would serve as --by: App Version" in printed
    assert "elevator" in run("topics", out)
    run("forget", out, "--user", "u1")
    left = Run(str(out))
    assert "elevator" not in run("topics", out) + str(rows_of(left, "topics") + rows_of(left, "points"))
    assert not any(b"elevator" in topics.to_bytes() for topics in left.model.topics.values())
    assert "staff" in run("topics", out)
