"""Reviews read in this process, with an account of every row."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import pyarrow as pa

from aspectlex.base.settings import InputSettings
from aspectlex.reading.account import GROUPS, Account
from aspectlex.reading.files import file_records
from aspectlex.reading.plan import Plan, plan_of
from aspectlex.reading.records import Record
from aspectlex.reading.reviews import review_batches
from aspectlex.reading.survey import survey_of


class LocalReviews:
    def __init__(self, records: Callable[[], Iterable[Record]], settings: InputSettings) -> None:
        """`records` starts a pass over the input."""
        self.records, self.settings, self.account = records, settings, Account()

    @classmethod
    def of_files(cls, inputs: Sequence[str], settings: InputSettings) -> LocalReviews:
        reviews = cls(lambda: file_records(inputs, settings), settings)
        reviews.plan.check_kept_columns(settings)
        return reviews

    @cached_property
    def plan(self) -> Plan:
        return plan_of(survey_of(self.records(), self.settings), self.settings)

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        """A pass over all rows, as `INGESTED`."""
        self.account = Account()
        for batch in review_batches(self.records(), self.settings, self.plan):
            groups = Counter(zip(*(batch[name].to_pylist() for name in GROUPS), strict=True))
            for (reason, unread, mapping), count in groups.items():
                self.account.add(reason, unread, mapping, count)
            yield batch
