"""Tonight's rows: read once, rid of the forgotten, given unique ids, and weighed against the stored reviews."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aspectlex.base.conventions import Conventions
from aspectlex.base.cuts import column_name
from aspectlex.base.fingerprints import fingerprint
from aspectlex.base.terminal import printable
from aspectlex.reading.inputs import input_files
from aspectlex.reading.reviews import can_be_kept, ingested_schema
from aspectlex.refresh.job import Job
from aspectlex.spark import forgetting, ingest, nights, parse, sources
from aspectlex.spark.frames import used
from aspectlex.spark.hadoop import qualified
from aspectlex.spark.tables import FILE_NAME
from aspectlex.store.forgotten import Forgotten, Requests

_TABLE = "incoming"
_ROWS_PER_FILE = 25_000
_CUTS_SUGGESTED = 15
_INPUTS_REMEMBERED = 400


@dataclass
class Incoming:
    """They are written once, so that the source cannot change midway."""

    job: Job
    forgotten: Forgotten
    paths: list[str] = field(default_factory=list)
    repeats: DataFrame | None = None

    def rows(self, paths: list[str] | None = None) -> DataFrame:
        rows = self.as_written(paths)
        rows = rows if self.repeats is None else ingest.with_unique_ids(rows, self.repeats)
        return forgetting.without_derived_ids(rows, self.forgotten)

    def as_written(self, paths: list[str] | None = None) -> DataFrame:
        schema = ingested_schema(self.job.settings.input).append(pa.field(ingest.PLACE, pa.int64()))
        return self.job.tables.read(paths or self.paths, schema).drop(FILE_NAME)

    def reviews(self, paths: list[str] | None = None) -> DataFrame:
        return parse.unparsed(used(self.rows(paths)), self.job.state.parsers, self.job.kept)

    def changed_ids(self) -> DataFrame:
        return nights.changing(self.rows()).select("review_id")

    def add(self, rows: DataFrame) -> None:
        per_file = min(_ROWS_PER_FILE, self.job.settings.store.commit_every)
        self.paths += self.job.tables.add(_TABLE, rows, rows_per_file=per_file)

    def rewrite(self, rows: DataFrame) -> None:
        """A night is small, and writing it again costs less than planning its joins in every later query."""
        self.paths, self.repeats = [], None
        self.add(rows)


def _stamp(job: Job) -> str | None:
    """It tells the very same files, read again, from new ones with the same content. A table has none."""
    names = [name for name in job.request.inputs if isinstance(name, str) and not sources.is_table(name)]
    if len(names) < len(job.request.inputs):
        return None
    return fingerprint(sorted(file.entry for file in input_files(qualified(job.spark, name) for name in names)))


def _weigh(job: Job, incoming: Incoming, stored: DataFrame, may_renumber: bool) -> None:
    night = incoming.rows()
    renumber = may_renumber and not nights.is_resent(night, stored)
    effects = job.held(nights.effects(night, stored, renumber))
    incoming.rewrite(nights.with_effects(night, effects))
    counts = Counter[str](dict(effects.groupBy(nights.EFFECT).count().collect()))
    job.draft.count(added=counts[nights.ADDED], replaced=counts[nights.REPLACED], deleted=counts[nights.DELETED])


def _suggest_cuts(job: Job, groupings: list[str]) -> None:
    used = {column_name(name) for name in (*job.settings.cuts.by, job.settings.input.domain_column or "")}
    spare = [name for name in groupings if column_name(name) not in used and can_be_kept(column_name(name))]
    if spare and job.request.tell:
        job.request.tell(printable(f"Columns that would serve as --by: {', '.join(spare[:_CUTS_SUGGESTED])}"))


def read_input(job: Job, stored: DataFrame | None) -> Incoming:
    """`stored` is the corpus that an appended night changes."""
    base = job.draft.base if stored is not None else None
    incoming = Incoming(job, Requests(job.draft.store).all())
    earlier = (base.conventions or Conventions.described_in(base.columns)) if base else None
    rows, plan = sources.ingested(job.spark, job.request.inputs, job.settings.input, earlier)
    _suggest_cuts(job, plan.groupings)
    stamp, stamps = _stamp(job), base.input_stamps if base else []
    remembered = [*stamps, stamp][-_INPUTS_REMEMBERED:] if stamp else stamps
    job.draft.update(conventions=plan.conventions, input_stamps=remembered)
    rows = rows.withColumn(ingest.PLACE, F.monotonically_increasing_id())
    incoming.add(forgetting.emptied(rows, incoming.forgotten))
    if stored is not None and plan.lacks_ids:
        incoming.rewrite(ingest.with_stored_ids(incoming.as_written(), stored))
    repeats = job.held(ingest.repeats(incoming.as_written()))
    incoming.repeats = repeats if repeats.count() else None
    if stored is not None:
        _weigh(job, incoming, stored, may_renumber=plan.lacks_ids and stamp not in stamps)
    return incoming
