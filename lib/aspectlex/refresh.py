"""The whole job: reviews in, one published run out."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from threadpoolctl import threadpool_limits

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.config import Settings
from aspectlex.errors import UserError
from aspectlex.lexicon.entries import listed_pairs
from aspectlex.mentions import MentionFinder
from aspectlex.model import Model
from aspectlex.progress import Progress
from aspectlex.reading.reviews import UNKNOWN_DOMAIN, check_counts
from aspectlex.runs import MANIFEST, MODEL, PARSES
from aspectlex.schemas import FORMAT_VERSION, POLARITY_OF_SIGN, LexiconKey, published
from aspectlex.stages import align, classify, ingest, learn, parse, summarise
from aspectlex.stages.frames import LEXICON, conformed, used
from aspectlex.stages.session import task_status
from aspectlex.stages.store import RunWriter


@dataclass
class Census:
    sizes: Counter[LexiconKey]
    rejected: Counter[str]
    unread: Counter[str]
    """Values that could not be read, by column. Their reviews are used without them."""
    names_products: bool


def take_census(ingested: DataFrame, settings: Settings) -> Census:
    census = Census(Counter(), Counter(), Counter(), False)
    named = F.count(F.coalesce("item_name", "parent_id")).alias("named")
    example = F.min(F.concat_ws(": ", "source", F.substring("row", 1, 200))).alias("example")
    groups = ingested.groupBy(*LEXICON, "reason", "unread").agg(F.count("*").alias("rows"), named, example).collect()
    for group in groups:
        if group.reason:
            census.rejected[group.reason] += group.rows
        else:
            census.sizes[group.language, group.domain] += group.rows
            census.unread.update(dict.fromkeys((group.unread or "").split(), group.rows))
            census.names_products |= group.named > 0
    commonest = max((group for group in groups if group.reason), key=lambda group: group.rows, default=None)
    check_counts(census.sizes.total(), census.rejected, commonest.example if commonest else "")
    if {domain for _, domain in census.sizes} == {UNKNOWN_DOMAIN}:
        raise UserError(f"setting input.domain_column: no review has a value in {settings.input.domain_column!r}")
    label = classify.rating_label(settings.reviews.supervision)
    if label is not None and used(ingested).select(label.alias("label")).dropna().isEmpty():
        raise UserError(f"setting reviews.supervision: no review has what {settings.reviews.supervision!r} needs")
    return census


def _input_products(parsed: DataFrame) -> list[Product]:
    named = parsed.where(F.coalesce("item_name", "parent_id").isNotNull())
    rows = named.groupBy("item_id").agg(F.min("item_name"), F.min("parent_id")).collect()
    return [Product(item_id, name, (), parent) for item_id, name, parent in sorted(rows, key=lambda row: row[0])]


def _describe_lexicons(census: Census, model: Model, outcomes: dict[LexiconKey, Any]) -> list[dict[str, Any]]:
    described = []
    for key, size in sorted(census.sizes.items(), key=lambda item: (-item[1], item[0])):
        signs = Counter(listed_pairs(model.lexicon(key).nodes.table)["sign"].to_pylist())
        pairs = {POLARITY_OF_SIGN[sign]: signs[sign] for sign in (1, -1, 0)}
        described.append(
            {"language": key[0], "domain": key[1], "reviews": size, "pairs": pairs, "solver": outcomes.get(key)}
        )
    return described


def _empty_lexicon(census: Census, settings: Settings) -> UserError:
    limits = settings.pairs
    return UserError(
        f"the lexicon is empty: in {census.sizes.total():,} reviews, no opinion occurs {limits.min_count} times "
        f"(pairs.min_count) about a feature that occurs {limits.min_feature_count} times (pairs.min_feature_count) "
        "and passes pairs.min_pmi and pairs.min_cor. Give more reviews, or lower those settings"
    )


def _product_names(learnt: dict[LexiconKey, classify.Learnt], catalogue: Catalogue) -> pa.Table:
    rows = [
        {"language": language, "domain": domain or None, "name": name, "reviews": count}
        for (language, domain), found in learnt.items()
        for name, count in found.names.products.most_common()
    ]
    known = catalogue.are_names([str(row["name"]) for row in rows])
    return pa.Table.from_pylist(
        [row for row, is_known in zip(rows, known, strict=True) if not is_known], published("product_names")
    )


# Floating-point sums in BLAS depend on its number of threads.
@threadpool_limits.wrap(limits=1)
def refresh(
    spark: SparkSession, inputs: Sequence[str], out: str, settings: Settings, products: Sequence[Product] = ()
) -> dict[str, Any]:
    """Publish a new run under `out`, and return its manifest."""
    progress, kept = Progress(lambda: task_status(spark)), settings.input.keep_columns
    aligner, share = Aligner.load(settings.alignment), spark.sparkContext.broadcast
    raw, tasks = ingest.raw_rows(spark, inputs)
    with RunWriter(spark, out) as run:

        def store(table: str, frame: DataFrame) -> DataFrame:
            return run.stored(table, conformed(frame, published(table, kept)))

        with progress.step("parse"):
            reviews = ingest.with_unique_ids(ingest.as_reviews(raw, settings.input), tasks, kept)
            ingested = run.stored(PARSES, parse.with_parses(reviews, settings.parse.english_parser))
            census, parsed = take_census(ingested, settings), used(ingested)
        with progress.step("classify"):
            learnt = classify.train_classifiers(parsed, census.sizes, settings.reviews)
            name_words = frozenset(word for found in learnt.values() for word in found.names.words)
            model = Model(classifiers={key: found.classifier for key, found in learnt.items()}, name_words=name_words)
            store("reviews", classify.classified(parsed, share(model), settings.reviews, kept))
        with progress.step("pairs"):
            catalogue = model.catalogue([*products, *(_input_products(parsed) if census.names_products else [])])
            for found in learnt.values():
                model.item_titles |= catalogue.infer_titles(
                    found.sample["document"].to_pylist(), found.sample["item_id"].to_pylist()
                )
            catalogue.inferred_titles = model.item_titles
            nodes = learn.find_nodes(parsed, census.sizes, model, catalogue, settings)
        with progress.step("lexicon"):
            model.lexicons, outcomes = learn.learn_lexicons(parsed, census.sizes, nodes, model, settings)
            entries = listed_pairs(model.entries())
            if not len(entries):
                raise _empty_lexicon(census, settings)
        with progress.step("align"):
            finder = share(MentionFinder(catalogue, aligner))
            mentions = store("mentions", align.aligned_mentions(parsed, share(Model(model.lexicons)), finder, kept))
        with progress.step("summarise"):
            store("summary", summarise.summary(mentions))
            store("lexicon", summarise.lexicon_with_examples(spark.createDataFrame(entries), mentions))
            store("rejects", ingested.where(F.col("reason").isNotNull()))
            store("product_names", spark.createDataFrame(_product_names(learnt, catalogue)).coalesce(1))
            counts = {
                "rows": census.sizes.total() + census.rejected.total(),
                "reviews": census.sizes.total(),
                "rejects": dict(sorted(census.rejected.items())),
                "unread_values": dict(sorted(census.unread.items())),
                "mentions": mentions.count(),
            }
            for name, content in model.to_files().items():
                run.write_file(f"{MODEL}/{name}", content)
        manifest = {
            "format_version": FORMAT_VERSION,
            "aspectlex_version": version("aspectlex"),
            "run": run.name,
            "inputs": list(inputs),
            "settings": settings.model_dump(),
            "counts": counts,
            "lexicons": _describe_lexicons(census, model, outcomes),
            "seconds": progress.seconds,
        }
        run.write_file(MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False).encode())
        run.publish()
    return manifest
