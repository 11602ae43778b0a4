"""The small programs that `benchmark.py` times, each as a process of its own.

python scripts/benchmark_jobs.py NAME ARGUMENTS...
"""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any


def _rate(size: int, work: Callable[[], object]) -> None:
    began = time.perf_counter()
    work()
    print(size / (time.perf_counter() - began))


def _texts(path: str) -> list[str]:
    import json

    with open(path, encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def size_of(texts: list[str], language: str) -> int:
    """English is measured in words, and Chinese in characters."""
    return sum(len(text.split() if language == "en" else text) for text in texts)


def own_parser(path: str, language: str) -> None:
    from threadpoolctl import threadpool_limits

    from aspectlex.text.parsing import parse

    texts = _texts(path)
    parse(texts[:1], [language])  # every parser is timed without its loading
    with threadpool_limits(1):
        _rate(size_of(texts, language), lambda: parse(texts, [language] * len(texts)))


def peer_parser(path: str, language: str) -> None:
    texts = _texts(path)
    if language == "en":
        import spacy

        pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
        _rate(size_of(texts, language), lambda: list(pipeline.pipe(texts, batch_size=32)))
    else:
        import jieba.posseg

        jieba.initialize()
        _rate(size_of(texts, language), lambda: [jieba.posseg.lcut(text) for text in texts])


def one_stage_job() -> None:
    """The least that any PySpark job with an Arrow UDF must do."""
    from pyspark.sql import SparkSession

    def same(batches: Iterator[Any]) -> Iterator[Any]:
        return batches

    with SparkSession.builder.master("local[*]").config("spark.ui.enabled", "false").getOrCreate() as spark:
        spark.range(1000).mapInArrow(same, "id long").collect()


def api_one(out: str, text: str) -> None:
    import aspectlex

    lexicon = aspectlex.load(out)
    lexicon.annotate(text)


def api_each(out: str, path: str) -> None:
    import aspectlex

    lexicon, texts = aspectlex.load(out), _texts(path)[:500]
    lexicon.annotate(texts[0])
    _rate(len(texts), lambda: list(map(lexicon.annotate, texts)))


def api_many(out: str, path: str) -> None:
    import aspectlex

    for _ in aspectlex.load(out).annotate_many(_texts(path)):
        pass


def spark_model(out: str, path: str) -> None:
    import aspectlex
    from aspectlex.ml import AspectLexiconModel
    from aspectlex.spark.session import spark_session

    with spark_session(None) as spark:
        model = AspectLexiconModel()
        model.lexicon = aspectlex.load(out)
        model.transform(spark.read.schema("text string").json(path)).write.format("noop").mode("append").save()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
