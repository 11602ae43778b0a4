"""A Spark ML Estimator and Model over the Python API."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.ml import Estimator, Model
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsReader, DefaultParamsWritable, DefaultParamsWriter
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from aspectlex import api
from aspectlex.base.schemas import MENTION_FIELDS
from aspectlex.base.writing import as_json
from aspectlex.reading.columns import mapping_of
from aspectlex.reading.products import ITEM_COLUMNS
from aspectlex.reading.reviews import ITEM_ID_FROM
from aspectlex.spark.hadoop import qualified

_RESULT = pa.schema({"polarity": pa.string(), "mentions": pa.list_(pa.struct(MENTION_FIELDS)), "rejected": pa.string()})


def _text_param(name: str, meaning: str) -> Param[str]:
    return Param(Params._dummy(), name, meaning, TypeConverters.toString)


class _Columns(HasInputCol, HasOutputCol, DefaultParamsReadable, DefaultParamsWritable):
    domainCol = _text_param("domainCol", "the column whose values name the domains")

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._setDefault(inputCol="text", outputCol="aspects", domainCol="")
        self._set(**params)

    def _column_settings(self) -> dict[str, Any]:
        return {"input.columns.text": self.getInputCol(), "input.domain_column": self.getOrDefault("domainCol") or None}


class AspectLexicon(_Columns, Estimator["AspectLexiconModel"]):
    """Learns a lexicon. Its params, as keywords: inputCol, outputCol, domainCol, config, overrides, topics and out."""

    config = _text_param("config", "a TOML file of settings")
    overrides = _text_param("overrides", "an analyst's overrides file")
    topics = _text_param("topics", "an analyst's topics file")
    out = _text_param("out", "a folder to publish the run in, which a cluster needs")

    def _fit(self, dataset: DataFrame) -> AspectLexiconModel:
        given = {name: self.getOrDefault(name) for name in ("config", "overrides", "topics", "out") if self.isSet(name)}
        model = AspectLexiconModel()
        # Fitting again to another fold is no collapse, so the gate is off.
        model.lexicon = api.learn(dataset, settings=self._column_settings(), force=True, **given)
        return self._copyValues(model)


class AspectLexiconModel(_Columns, Model):
    """Adds a struct of the review's `polarity`, its `mentions`, and why it was `rejected`."""

    lexicon: api.Lexicon

    def _transform(self, dataset: DataFrame) -> DataFrame:
        lexicon = self.lexicon.with_settings(self._column_settings())
        mapping = mapping_of(tuple(dataset.columns), lexicon.settings.input, "the DataFrame").columns
        names = [
            self.getInputCol(),
            *(mapping[field] for field in ("title", "domain", *ITEM_COLUMNS) if field in mapping),
        ]
        columns = {name: dataset[f"`{name}`"].cast("string") for name in names}
        if {"item_name", "parent_id"} & mapping.keys() and not dataset.isStreaming:
            # The catalogue is made from all the rows at once, so that no result depends on its batch.
            items = {mapping[field]: columns.pop(mapping[field]) for field in ITEM_COLUMNS if field in mapping}
            distinct = dataset.select(*(column.alias(name) for name, column in items.items())).distinct().collect()
            lexicon = lexicon.with_items(row.asDict() | {self.getInputCol(): "text of a review"} for row in distinct)
            in_turn = (items[mapping[field]] for field in ITEM_ID_FROM if field in mapping)
            columns[mapping.get("item_id", "item_id")] = F.coalesce(
                *(F.nullif(F.trim(column), F.lit("")) for column in in_turn)
            )
        shared = dataset.sparkSession.sparkContext.broadcast(lexicon)

        def annotate(frames: Iterator[pd.DataFrame]) -> Iterator[pd.Series]:
            # Spark reads JSON several times as fast as it converts nested pandas values.
            return (pd.Series(map(as_json, shared.value.annotate_many(frame)), dtype=object) for frame in frames)

        rows = F.struct(*(column.alias(name) for name, column in columns.items()))
        results = F.pandas_udf(annotate, "string")(rows)  # type: ignore[call-overload]
        return dataset.withColumn(self.getOutputCol(), F.from_json(results, from_arrow_schema(_RESULT)))

    def write(self) -> DefaultParamsWriter:
        return _Writer(self)

    @classmethod
    def read(cls) -> DefaultParamsReader:
        return _Reader(cls)


def _lexicon_folder(spark: SparkSession, path: str) -> str:
    return f"{qualified(spark, path)}/lexicon"


class _Writer(DefaultParamsWriter):
    instance: AspectLexiconModel

    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        self.instance.lexicon.save(_lexicon_folder(self.sparkSession, path))


class _Reader(DefaultParamsReader):
    def load(self, path: str) -> AspectLexiconModel:
        model: AspectLexiconModel = super().load(path)
        model.lexicon = api.load(_lexicon_folder(self.sparkSession, path))
        return model
