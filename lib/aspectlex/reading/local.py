"""Reviews read in this process, with an account of every row."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pyarrow as pa

from aspectlex.config import InputSettings
from aspectlex.reading.files import local_records
from aspectlex.reading.reviews import account, check_counts, review_batches


class LocalReviews:
    def __init__(self, inputs: Sequence[str], settings: InputSettings) -> None:
        self._inputs, self._settings = inputs, settings
        self.used, self.rejected = 0, Counter[str]()

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        """A pass over all rows, as `INGESTED`. It ends in an error if they were mostly misread."""
        self.used, self.rejected, example = 0, Counter(), ""
        for batch in review_batches(local_records(self._inputs, self._settings.encoding), self._settings):
            rejects = batch.filter(batch["reason"].is_valid()).select(["source", "reason", "row"]).to_pylist()
            self.rejected.update(reject["reason"] for reject in rejects)
            self.used += len(batch) - len(rejects)
            example = example or next((f"{reject['source']}: {reject['row']}" for reject in rejects), "")
            yield batch
        check_counts(self.used, self.rejected, example)

    def account(self) -> str:
        return account(self.used, self.rejected)
