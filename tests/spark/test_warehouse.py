"""Hadoop URIs, the Hive metastore, and a real PostgreSQL."""

import shutil

from aspectlex.base.passwords import PASSWORD_VARIABLE
from aspectlex.spark import sources
from conftest import BY_CATEGORY, PASSWORD, PRODUCTS, SAMPLE, manifest, read_lines, results, write_lines

DEMO = ["--products", PRODUCTS, *BY_CATEGORY]


def test_everything_works_on_a_hadoop_uri(spark, run, refusal, mounted, demo_out, monkeypatch):
    root, rows = "viewfs://tests/data", read_lines(SAMPLE)
    (mounted / "in 评论").mkdir()
    write_lines(mounted / "in 评论" / "small.jsonl", rows[:20])
    write_lines(mounted / "in 评论" / "large.jsonl", rows[20:])
    shutil.copy(PRODUCTS, mounted)
    (mounted / "settings.toml").write_text('[input]\ndomain_column = "category"\n[store]\nkeep_runs = 2')
    monkeypatch.setattr(sources, "SPLIT_FROM", 20_000)
    options = ["--out", f"{root}/out", "--products", f"{root}/products.csv", "--config", f"{root}/settings.toml"]
    run("refresh", f"{root}/in 评论/*.jsonl", *options)
    assert results(f"{root}/out") == results(mounted / "out") == results(demo_out)

    write_lines(mounted / "night.jsonl", [rows[0] | {"text": "The price is high."}])
    run("refresh", f"{root}/night.jsonl", *options, "--append", "--lexicon", f"{root}/out")
    assert "0 flipped" in run("diff", f"{root}/out")
    run("annotate", f"{root}/night.jsonl", "--lexicon", f"{root}/out", "--to", f"{root}/a.jsonl")
    assert read_lines(mounted / "a.jsonl")[0]["mentions"][0]["polarity"] == "negative"
    run("rollback", f"{root}/out")
    run("report", f"{root}/out")
    run("export", f"{root}/out", "--table", "reviews", "--to", f"{root}/reviews.jsonl")
    assert len(read_lines(mounted / "reviews.jsonl")) == len(rows)
    assert "no such input" in refusal("refresh", f"{root}/missing", *options)
    assert "nosuch" in refusal("refresh", SAMPLE, "--out", "nosuch://bucket/out")


def test_a_catalog_table_is_read_and_results_are_published(spark, run, refusal, demo_out, tmp_path):
    spark.sql("CREATE DATABASE shop")
    table = spark.read.json(SAMPLE).withColumnsRenamed({"text": "Review_Body"})
    table.write.format("hive").option("fileFormat", "orc").partitionBy("category").saveAsTable("shop.reviews")
    options = ["--out", out := tmp_path / "out [1]", *DEMO]
    assert "did not make it" in refusal("refresh", "table:shop.reviews", *options, "--publish", "shop")
    assert "shop.nothing" in refusal("refresh", "table:shop.nothing", *options)
    run("refresh", "table:shop.reviews", *options, "--publish", "opinions")
    assert results(out) == results(demo_out)
    assert spark.table("opinions.mentions").count() == manifest(out)["counts"]["mentions"]

    night = write_lines(tmp_path / "night.jsonl", [{"category": "phones", "text": "The price is high."}])
    run("refresh", night, *options, "--publish", "opinions", "--append", "--lexicon", out)
    assert spark.table("opinions.reviews").count() == 481
    run("rollback", out)
    assert spark.table("opinions.reviews").count() == 480


def test_postgresql_is_read_and_its_password_is_kept_nowhere(
    spark, run, refusal, postgresql, demo_out, tmp_path, monkeypatch
):
    rows = spark.read.json(SAMPLE).selectExpr("*", "cast(date AS timestamp) AS created_at").drop("date")
    rows.write.jdbc(postgresql, "reviews", properties={"password": PASSWORD})
    options = ["--out", tmp_path / "out", *DEMO, "--summary", tmp_path / "summary.json"]
    table = ["--set", "input.jdbc.dbtable=reviews"]
    printed = [
        refusal("refresh", f"{postgresql}&password={PASSWORD}", *options),
        refusal("refresh", f"{postgresql}&password={PASSWORD}x", *options, *table),
        refusal("refresh", f"jdbc:nosuch://shop:{PASSWORD}@127.0.0.1/db", *options, *table),
        run("refresh", f"{postgresql}&password={PASSWORD}", *options, *table),
        run("refresh", postgresql, *options, *table, "--set", f"input.jdbc.password={PASSWORD}"),
    ]
    assert "input.jdbc.dbtable" in printed[0]
    assert "authentication failed" in printed[1]
    assert "--jars" in printed[2]
    assert results(tmp_path / "out") == results(demo_out)
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    printed.append(refusal("refresh", postgresql, *options, "--set", "input.jdbc.dbtable=missing"))
    assert '"missing" does not exist' in printed[-1]
    assert PASSWORD not in "".join(printed)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]
