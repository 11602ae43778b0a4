"""Find the rows of those who are forgotten, and the words that only they used."""

from collections.abc import Collection

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from aspectlex.reading.records import MALFORMED
from aspectlex.spark.ingest import PLACE
from aspectlex.store.forgotten import Forgotten

FORGOTTEN = "forgotten"
"""The reason of an input row whose user or review the store has forgotten."""
_LEFT_OF_A_ROW = ("source_file", "source_line", "mapping", PLACE)
# A rejected row is raw text in any format, so each of its fields and each of its words may be an id.
_BETWEEN_IDS = (r"""["\t,;|]""", r"""[\s"',;:|{}\[\]=<>]""")


def _is_among(sql: str, hashes: Collection[str]) -> str:
    """As SQL, since a column's literals would cross to Java one by one."""
    listed = ",".join(f"'{bytes.fromhex(one).hex()}'" for one in sorted(hashes))
    return f"coalesce(sha2({sql}, 256) IN ({listed}), false)" if hashes else "false"


def is_by_user(forgotten: Forgotten) -> Column:
    return F.expr(_is_among("user_id", forgotten.users))


def is_theirs(forgotten: Forgotten) -> Column:
    """Of a row with a `review_id` and a `user_id`."""
    lost_its_user = F.col("user_id").isNull() & F.expr(_is_among("review_id", forgotten.users_reviews))
    return is_by_user(forgotten) | F.expr(_is_among("review_id", forgotten.reviews)) | lost_its_user


def names_them(forgotten: Forgotten) -> Column:
    """Of a rejected `row`."""
    is_id = _is_among("trim(piece)", forgotten.users | forgotten.reviews | forgotten.users_reviews)
    # In hexadecimal, the patterns need no quoting.
    pieces = ", ".join(f"split(`row`, string(x'{pattern.encode().hex()}'))" for pattern in _BETWEEN_IDS)
    return F.expr(f"coalesce(exists(concat({pieces}), piece -> {is_id}), false)")


def emptied(ingested: DataFrame, forgotten: Forgotten) -> DataFrame:
    """Their rows are rejected and emptied before anything is written. A derived id is not yet one row's own."""
    if not forgotten:
        return ingested
    marked = ingested.withColumn(
        "_goes", F.when(F.col("id_is_derived"), is_by_user(forgotten)).otherwise(is_theirs(forgotten))
    )
    goes, may_be_theirs = F.col("_goes"), F.col("reason").eqNullSafe(MALFORMED) & names_them(forgotten)
    columns = {name: F.when(~goes, F.col(name)) for name in ingested.columns if name not in _LEFT_OF_A_ROW}
    columns["reason"] = F.when(goes, FORGOTTEN).otherwise(F.col("reason"))
    columns["row"] = F.when(~goes & ~may_be_theirs, F.col("row"))
    return marked.withColumns(columns).drop("_goes")


def without_derived_ids(numbered: DataFrame, forgotten: Forgotten) -> DataFrame:
    """What `emptied` must leave: the rows whose derived ids, now that they are numbered, are forgotten."""
    if not forgotten.reviews:
        return numbered
    goes = F.expr(_is_among("review_id", forgotten.reviews))
    return numbered.withColumns(
        {"reason": F.when(goes, FORGOTTEN).otherwise(F.col("reason")), "row": F.when(~goes, F.col("row"))}
    )


def own_words(mentions: DataFrame, forgotten: Forgotten) -> dict[str, int]:
    """The features and opinions that only their mentions have, with the number of those."""
    words = mentions.select(F.explode(F.array("feature", "opinion")).alias("word"), is_theirs(forgotten).alias("goes"))
    uses = words.groupBy("word").agg(F.count("*").alias("uses"), F.bool_and("goes").alias("only_theirs"))
    return {row.word: row.uses for row in uses.where("only_theirs").collect()}


def own_phrases(corpus: DataFrame, forgotten: Forgotten, phrases: Collection[str]) -> set[str]:
    """Those of the phrases that are in their texts, and in no one else's."""

    def found(rows: DataFrame, wanted: Collection[str]) -> set[str]:
        if not wanted:
            return set()
        listed = F.broadcast(corpus.sparkSession.createDataFrame([(one,) for one in wanted], "phrase string"))
        texts = rows.select(F.lower(F.concat_ws("\n", "title", "text")).alias("text"))
        matches = texts.join(listed, F.contains(F.col("text"), F.lower("phrase")), "inner")
        return {row.phrase for row in matches.select("phrase").distinct().collect()}

    theirs = found(corpus.where(is_theirs(forgotten)), phrases)
    return theirs - found(corpus.where(~is_theirs(forgotten)), theirs)
