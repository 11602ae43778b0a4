import os
import subprocess
import sys

import pandas as pd
import pytest
import spacy
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import SQLTransformer

import aspectlex
from aspectlex.ml import AspectLexicon
from conftest import PRODUCTS, SAMPLE, read_lines, results

BY_CATEGORY = {"input.domain_column": "category"}


def test_lookup_and_annotate_need_no_jvm(demo_out):
    script = (
        "import sys, aspectlex; lexicon = aspectlex.load(sys.argv[1])\n"
        "print(lexicon.annotate('The price is not high.', 'phones')['mentions'][0]['polarity'])\n"
        "assert not {'pyspark', 'scipy.optimize', 'spacy'} & set(sys.modules)"
    )
    no_java = os.environ | {"JAVA_HOME": "/nonexistent"}
    assert subprocess.check_output([sys.executable, "-c", script, demo_out], env=no_java, text=True) == "positive\n"


def test_lookup(demo_out, demo_run):
    lexicon = aspectlex.load(demo_out)
    assert (
        lexicon.lookup("Prices", "HIGH", "phones").polarity
        == lexicon.lookup("價格", "高", "phones").polarity
        == "negative"
    )
    assert lexicon.lookup("price", "purple", "phones") is None
    with pytest.raises(aspectlex.UserError, match="phones, restaurants"):
        lexicon.lookup("price", "high")
    columns = ["domain", "feature", "opinion", "polarity", "score"]
    assert lexicon.entries()[columns].values.tolist() == lexicon.table("lexicon")[columns].values.tolist()


def test_strings_rows_frames_and_files_are_annotated_alike(demo_out):
    lexicon, rows = aspectlex.load(demo_out, products=PRODUCTS), read_lines(SAMPLE)
    expected = list(lexicon.annotate_files(SAMPLE))
    assert list(lexicon.annotate_many(iter(rows))) == list(lexicon.annotate_many(pd.DataFrame(rows))) == expected
    assert lexicon.annotate(rows[0]) == expected[0]
    found = list(lexicon.annotate_many([None, "", float("nan"), "Muy bueno", "好"], "phones"))
    assert [result.get("rejected") for result in found] == ["empty", "empty", "empty", "unsupported language", None]
    assert list(lexicon.annotate_many([], "phones")) == []


def test_learning_leaves_the_callers_session_as_it_was(spark, demo_out, tmp_path, capsys):
    session = spark.newSession()
    for name in ("spark.sql.execution.arrow.pyspark.enabled", "spark.sql.ansi.enabled"):
        session.conf.set(name, str("ansi" in name).lower())
    session.conf.set("spark.sql.session.timeZone", "Asia/Shanghai")
    reviews = session.read.json(SAMPLE).selectExpr("*", "timestamp(date || ' 20:00:00Z') AS created_at").drop("date")
    before, cached = session.sql("SET").collect(), len(spark._jsc.getPersistentRDDs())
    aspectlex.learn(reviews, tmp_path / "out", products=PRODUCTS, settings=BY_CATEGORY)
    assert results(tmp_path / "out") == results(demo_out)
    assert (session.sql("SET").collect(), len(spark._jsc.getPersistentRDDs())) == (before, cached)
    assert capsys.readouterr().out == ""


def test_a_lexicon_from_pandas_can_be_saved(spark, demo_out, tmp_path):
    lexicon = aspectlex.learn(pd.read_json(SAMPLE, lines=True), products=PRODUCTS, settings=BY_CATEGORY)
    lexicon.save(tmp_path / "saved")
    assert aspectlex.load(tmp_path / "saved").entries().equals(aspectlex.load(demo_out).entries())
    with pytest.raises(aspectlex.UserError, match="not empty"):
        lexicon.save(tmp_path)


def test_the_estimator_and_its_model_save_and_load_in_a_pipeline(spark, tmp_path):
    rename = SQLTransformer(statement="SELECT text AS prose, category, array(1) AS other FROM __THIS__")
    Pipeline(stages=[rename, AspectLexicon(inputCol="prose", domainCol="category")]).save(str(tmp_path / "pipeline"))
    Pipeline.load(str(tmp_path / "pipeline")).fit(spark.read.json(SAMPLE)).write().overwrite().save(
        str(tmp_path / "model")
    )
    new = [("The beer is cold. The soup is cold.", "restaurants"), (None, "phones"), ("价格很高", "phones")]
    found = (
        PipelineModel.load(str(tmp_path / "model"))
        .transform(spark.createDataFrame(new, ["text", "category"]))
        .collect()
    )
    assert [[(m.feature, m.polarity) for m in row.aspects.mentions] for row in found] == [
        [("beer", "positive"), ("soup", "negative")], [], [("价格", "negative")],
    ]  # fmt: skip
    assert [(row.other, row.aspects.rejected) for row in found] == [([1], None), ([1], "empty"), ([1], None)]


def test_the_spacy_component_puts_mentions_on_a_doc(demo_out, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("aspectlex", config={"lexicon": demo_out, "domain": "phones"})
    nlp.to_disk(tmp_path)
    doc, empty = spacy.load(tmp_path).pipe(["😀 The battery life is long, but the price is high.", ""])
    assert [(span.text, span.label_) for span in doc.spans["features"]] == [
        ("battery life", "positive"),
        ("price", "negative"),
    ]
    assert [span.text for span in doc.spans["opinions"]] == [mention["opinion"] for mention in doc._.mentions]
    assert (empty._.mentions, nlp(doc.text)._.mentions) == ([], doc._.mentions)
    assert doc.to_bytes()
