"""What release 0.1.0 stored opens whole, and takes further nights."""

import pytest
from pyspark.ml import PipelineModel

import aspectlex
from aspectlex.store.runs import Run
from conftest import BY_CATEGORY, SAMPLE, read_lines, write_lines
from store.released import unpack


def ids(out):
    return set(Run(str(out)).table("reviews")["review_id"].to_pylist())


@pytest.mark.parametrize("saved", ["store", "lexicon"])
def test_its_lexicon_loads_with_its_overrides(tmp_path, saved):
    lexicon = aspectlex.load(unpack(tmp_path) / saved)
    assert lexicon.lookup("price", "high", "phones").polarity == "negative"
    assert lexicon.lookup("speaker", "loud", "phones").feature == "sound"
    [mention] = lexicon.annotate("The price is high.", "phones")["mentions"]
    assert (mention["feature"], mention["polarity"]) == ("price", "negative")


def test_its_store_is_read_and_rolled_back(run, tmp_path):
    out = unpack(tmp_path) / "store"
    assert "Wrote 483 rows" in run("export", out, "--table", "reviews", "--to", tmp_path / "reviews.csv")
    assert [product.id for product in Run(str(out)).given_products()] == ["p1", "p2"]
    assert "sound" in run("show", out, "speaker")
    run("report", out)
    run("rollback", out)
    assert len(ids(out)) == 480


def test_its_pipeline_loads(spark, tmp_path):
    model = PipelineModel.load(str(unpack(tmp_path) / "pipeline"))
    reviews = spark.createDataFrame([("The price is high.", "phones")], ["text", "category"])
    [mention] = model.transform(reviews).first().aspects.mentions
    assert (mention.feature, mention.polarity) == ("price", "negative")


def test_its_store_takes_an_append_and_a_refresh_and_rolls_back(spark, run, tmp_path):
    out = unpack(tmp_path) / "store"
    before, old = ids(out), Run(str(out)).name
    night = [{"item_id": "p1", "text": "Great battery", "category": "phones"}, {"review_id": "a2"}]
    run("refresh", write_lines(tmp_path / "night.jsonl", night), "--out", out, "--append", *BY_CATEGORY)
    tonight = Run(str(out))
    counts = tonight.state.counts
    assert (counts.added, counts.replaced, counts.deleted, counts.parsed) == (1, 0, 1, 483)
    assert before - ids(out) == {"a2"}
    # This review is in no input any more. Its feature and product show that overrides and catalogue were kept.
    [mention] = [row for row in tonight.table("mentions").to_pylist() if row["review_id"] == "a1"]
    assert (mention["feature"], mention["polarity"], mention["object"][:6]) == ("sound", "negative", "Lumora")

    run("refresh", SAMPLE, "--out", out, *BY_CATEGORY, "--no-overrides", "--no-products")
    tonight = Run(str(out))
    assert ids(out) == {row["review_id"] for row in read_lines(SAMPLE)}
    assert ("speaker" in tonight.table("mentions")["feature"].to_pylist(), tonight.products()) == (True, [])
    run("rollback", out, "--to", old)
    assert ids(out) == before
