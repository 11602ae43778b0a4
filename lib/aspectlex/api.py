"""The Python API. Only `learn` needs Spark."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, cast

from aspectlex.alignment.catalogue import Product
from aspectlex.applying.annotate import Annotator, choose_domain
from aspectlex.applying.model import Model, listed_pairs
from aspectlex.base.errors import UserError
from aspectlex.base.schemas import POLARITY_OF_SIGN, STAGES
from aspectlex.base.settings import Settings, load_settings
from aspectlex.lexicon.overrides import read_overrides
from aspectlex.reading.in_memory import held_reviews, pandas_rows
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import products_named_by, read_products
from aspectlex.store.runs import Run, read_model
from aspectlex.store.saved import save_lexicon
from aspectlex.text.forms import feature_forms, plain_form
from aspectlex.text.languages import language_writing
from aspectlex.topics.frame import read_frame

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame, SparkSession

Path = str | os.PathLike[str]


class Mention(TypedDict):
    """The fields are those of the `mentions` table."""

    feature: str
    opinion: str
    polarity: str
    negated: bool
    object_id: str | None
    object: str | None
    derived: bool
    sentence: str
    field: str
    feature_span: list[int] | None
    opinion_span: list[int]
    sentence_start: int
    counted: bool
    topic: str | None
    point: str | None
    request: bool


class Annotation(TypedDict):
    review_id: str | None
    polarity: str | None
    mentions: list[Mention]
    rejected: NotRequired[str]


@dataclass(frozen=True)
class Entry:
    language: str
    domain: str
    feature: str
    opinion: str
    polarity: str
    score: float
    confidence: float
    count: int
    evidence: dict[str, float]


class Lexicon:
    """What a run learnt. Get one from `load` or `learn`."""

    def __init__(
        self, model: Model, settings: Settings, products: Sequence[Product] = (), run: Run | None = None
    ) -> None:
        self._model, self.settings, self._products, self._run = model, settings, list(products), run
        self._annotators: dict[str | None, Annotator] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_run": None, "_annotators": {}}

    def with_settings(self, settings: Mapping[str, Any]) -> Lexicon:
        return Lexicon(
            self._model, load_settings(None, settings, self.settings.model_dump()), self._products, self._run
        )

    def with_items(self, rows: Iterable[Mapping[str, Any]]) -> Lexicon:
        """With the products that these reviews' name and parent columns give, after its own."""
        named = products_named_by(next(held_reviews(list(rows), self.settings.input)))
        return Lexicon(self._model, self.settings, list(dict.fromkeys([*self._products, *named])), self._run)

    @property
    def domains(self) -> list[str]:
        return sorted({domain for _, domain in self._model.lexicons})

    def lookup(self, feature: str, opinion: str, domain: str | None = None) -> Entry | None:
        """The pair's entry, or None. Case, plurals and Traditional script do not matter."""
        if (domain := choose_domain(self._model, domain)) is None:
            raise UserError(f"the lexicon has several domains: choose one of {', '.join(self.domains[:20])}")
        language, synonyms = language_writing(feature + opinion).code, self._model.overrides.rules(domain).synonyms
        nodes = self._model.lexicon((language, domain)).nodes
        for form in filter(None, feature_forms(feature)):
            row = nodes.row(synonyms.get(form, form), plain_form(opinion))
            if row and row["count"] and not row.pop("describes"):
                del row["lean"]
                return Entry(language, domain, polarity=POLARITY_OF_SIGN[row.pop("sign")], **row)
        return None

    def entries(self) -> pd.DataFrame:
        """Every entry, with the fields of `Entry` as columns."""
        frame = listed_pairs(self._model.entries()).to_pandas()
        return frame.assign(polarity=frame["sign"].map(POLARITY_OF_SIGN.__getitem__))[list(Entry.__annotations__)]

    def table(self, name: str) -> pd.DataFrame:
        """A whole table of the run, in memory."""
        if self._run is None:
            raise UserError("this lexicon has no stored run: give `out` to `learn`")
        return self._run.table(name).to_pandas()

    def annotate(self, review: str | Mapping[str, Any], domain: str | None = None) -> Annotation:
        """A review is its text, or a row with the usual columns."""
        return next(self.annotate_many([review], domain))

    def annotate_many(
        self, reviews: Iterable[str | Mapping[str, Any] | None] | pd.DataFrame, domain: str | None = None
    ) -> Iterator[Annotation]:
        """One result for each review, in order. Reviews are taken in batches, which is much the faster."""
        if isinstance(reviews, str | Mapping):
            raise TypeError("annotate_many takes many reviews: use annotate for one")
        annotator = self._annotator(domain)
        return cast(Iterator[Annotation], annotator.annotate_all(held_reviews(reviews, self.settings.input)))

    def _annotator(self, domain: str | None) -> Annotator:
        if domain not in self._annotators:
            self._annotators[domain] = Annotator(self._model, self.settings, self._products, domain)
        return self._annotators[domain]

    def annotate_files(self, *inputs: Path, domain: str | None = None) -> Iterator[Annotation]:
        """As `aspectlex annotate` does."""
        reviews = LocalReviews.of_files([os.fspath(path) for path in inputs], self.settings.input)
        return cast(Iterator[Annotation], self._annotator(domain).annotate_all([reviews]))

    def save(self, location: Path) -> None:
        """To a new or empty folder, which `load` and `--lexicon` accept."""
        save_lexicon(os.fspath(location), self._model, self.settings, self._products)


def _name(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def load(
    location: Path | None = None, *, products: Path | None = None, settings: Mapping[str, Any] | None = None
) -> Lexicon:
    """The lexicon of an output folder's current run, of one run, or of a `Lexicon.save`.

    With no location it is empty, and the network alone gives each polarity.
    `products` is a catalogue file, in place of the run's.
    `settings` has keys as `--set` does: `{"input.encoding": "gbk"}`.
    """
    if location is None:
        chosen = load_settings(None, settings or {})
        return Lexicon(Model(), chosen, read_products(_name(products), chosen.input))
    run = Run(os.fspath(location))
    chosen = load_settings(None, settings or {}, run.inherited_settings())
    return Lexicon(
        run.model, chosen, run.products(read_products(_name(products), chosen.input) if products else None), run
    )


def learn(
    reviews: DataFrame | pd.DataFrame | Path,
    out: Path | None = None,
    *,
    products: Path | None = None,
    overrides: Path | None = None,
    topics: Path | None = None,
    config: Path | None = None,
    settings: Mapping[str, Any] | None = None,
    force: bool = False,
    spark: SparkSession | None = None,
) -> Lexicon:
    """Learn from a Spark or pandas DataFrame, or from anything that `aspectlex refresh` reads.

    With `out` this is a whole refresh, which publishes a run there. Without it only the lexicon is learnt, in a
    temporary folder, which needs a local master. It uses the DataFrame's session, or `spark`, or the active one, and
    changes none of its settings; if there is none, it starts one and stops it.
    """
    from pyspark.sql import DataFrame

    from aspectlex.base.writing import write_json_lines
    from aspectlex.refresh.job import Request
    from aspectlex.refresh.pipeline import check_request, refresh
    from aspectlex.spark.session import is_local_master, plain_errors, spark_session

    chosen = load_settings(_name(config), settings or {})
    catalogue, corrections = (
        read_products(_name(products), chosen.input) if products else None,
        overrides and read_overrides(os.fspath(overrides)),
    )
    with ExitStack() as stack:
        spark = (
            reviews.sparkSession
            if isinstance(reviews, DataFrame)
            else spark or stack.enter_context(spark_session(None))
        )
        scratch, is_local = stack.enter_context(tempfile.TemporaryDirectory()), is_local_master(spark)
        if isinstance(reviews, str | os.PathLike):
            source: str | DataFrame = os.fspath(reviews)
        elif isinstance(reviews, DataFrame):
            source = reviews
        elif is_local:  # as JSON Lines, a column may mix types, which Spark would refuse
            write_json_lines(source := f"file:{scratch}/DataFrame.jsonl", pandas_rows(reviews))
        else:
            source = spark.createDataFrame(reviews)
        if out is None and not is_local:
            raise UserError("on a cluster, give `out`: a folder that the driver and the executors can all reach")
        request = Request(
            [source], _name(out) or f"file:{scratch}/out", chosen, catalogue, corrections or None, force=force
        )
        request.topics = read_frame(os.fspath(topics)) if topics else None
        request.other_files = [os.fspath(path) for path in (products, overrides, config) if path]
        request.stages, request.tell = STAGES if out else STAGES[:2], None
        check_request(request)
        with plain_errors():
            location = refresh(spark, request).location
        run = Run(location) if out else None
        return Lexicon(read_model(location), chosen, run.products() if run else catalogue or (), run)
