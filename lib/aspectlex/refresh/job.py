"""What a refresh is asked to do, and what its stages share."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.applying.model import Model
from aspectlex.base.progress import Progress
from aspectlex.base.schemas import STAGES, LexiconKey, published
from aspectlex.base.settings import Settings
from aspectlex.lexicon.overrides import Overrides
from aspectlex.reading.products import ITEM_COLUMNS, reviewed_products
from aspectlex.spark.frames import to_arrow
from aspectlex.spark.parse import corpus_schema
from aspectlex.spark.tables import Tables
from aspectlex.store.draft import Draft
from aspectlex.store.gate import check_gate
from aspectlex.store.layout import CORPUS
from aspectlex.store.runs import Run, read_model
from aspectlex.store.state import RunState
from aspectlex.topics.frame import Frame


@dataclass
class Request:
    inputs: Sequence[str | DataFrame]
    out: str
    settings: Settings = field(default_factory=Settings)
    products: Sequence[Product] | None = None
    overrides: Overrides | None = None
    """Where either is None, what the store keeps stands."""
    frozen: Run | None = None
    """The run whose lexicon is applied, in place of learning one."""
    topics: Frame | None = None
    fresh_topics: bool = False
    append: bool = False
    force: bool = False
    database: str | None = None
    other_files: Sequence[str] = ()
    """Where the catalogue, the overrides and the settings came from. No later command may overwrite them."""
    stages: Sequence[str] = STAGES
    tell: Callable[[str], None] | None = None
    """Takes the account of the input. Without it, the refresh prints nothing at all."""


@dataclass
class Job:
    spark: SparkSession
    request: Request
    draft: Draft
    progress: Progress
    cleanup: ExitStack

    def __post_init__(self) -> None:
        self.settings = self.request.settings
        self.tables, self.kept = Tables(self.spark, self.draft), self.settings.input.keep_columns
        self.corpus_schema = corpus_schema(self.kept)

    @property
    def state(self) -> RunState:
        """As it is now. Only the draft changes it."""
        return self.draft.state

    def schema(self, table: str) -> pa.Schema:
        return published(table, self.kept)

    def read(self, table: str) -> DataFrame:
        return self.tables.read(table, self.corpus_schema if table == CORPUS else self.schema(table))

    def held(self, frame: DataFrame) -> DataFrame:
        """Cached until the job ends. Once it is computed Spark knows its size, and broadcasts it if it is small."""
        self.cleanup.callback(frame.unpersist)
        return frame.persist()

    def check_gate(self, held: str) -> None:
        if self.draft.base and not self.request.force:
            check_gate(self.draft.base, self.state, self.settings.gate, held)

    @property
    def sizes(self) -> dict[LexiconKey, int]:
        return {lexicon.key: lexicon.reviews for lexicon in self.state.lexicons}

    @cached_property
    def products(self) -> list[Product]:
        """The user's catalogue, then the one that the reviews' own columns form."""
        given = list(self.request.products or ())
        if not self.state.names_products:
            return given
        named = self.read(CORPUS).where(F.coalesce("item_name", "parent_id").isNotNull())
        return [*given, *reviewed_products(to_arrow(named.select(*ITEM_COLUMNS).distinct()))]

    @cached_property
    def model(self) -> Model:
        """The learn stage sets it. A later job reads it back."""
        return read_model(self.draft.location)

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.model.catalogue(self.products)
