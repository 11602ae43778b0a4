"""Reviews read in this process, with an account of every row."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import pyarrow as pa

from aspectlex.base.settings import InputSettings
from aspectlex.reading.account import GROUPS, Account, is_misread, misread
from aspectlex.reading.files import file_records
from aspectlex.reading.records import MALFORMED, Record
from aspectlex.reading.reviews import review_batches


class LocalReviews:
    def __init__(self, records: Callable[[], Iterable[Record]], settings: InputSettings) -> None:
        """`records` starts a pass over the input."""
        self.records, self._settings, self.account = records, settings, Account()

    @classmethod
    def of_files(cls, inputs: Sequence[str], settings: InputSettings) -> LocalReviews:
        return cls(lambda: file_records(inputs, settings), settings)

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        """A pass over all rows, as `INGESTED`. It ends in an error if a file was misread."""
        self.account, rows, malformed, with_text = Account(), Counter[str](), Counter[str](), Counter[str]()
        for batch in review_batches(self.records(), self._settings):
            groups = Counter(zip(*(batch[name].to_pylist() for name in ("source_file", *GROUPS)), strict=True))
            for (file, reason, unread, mapping), count in groups.items():
                self.account.add(reason, unread, mapping, count)
                rows[file] += count
                malformed[file] += count * (reason == MALFORMED)
                with_text[file] += count * (mapping or "").startswith("text")
            yield batch
        for file in rows:
            if is_misread(rows[file], malformed[file], with_text[file]):
                raise misread(
                    (r for r in self.records() if r.file == file), rows[file], malformed[file], self._settings
                )
