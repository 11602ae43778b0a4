"""Read documents with given spans, as `align` takes them, and give each sentence its polarity."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from aspectlex.alignment.given_spans import GivenDocument, given_documents
from aspectlex.applying.annotate import choose_domain
from aspectlex.applying.model import Model, by_lexicon
from aspectlex.base.errors import UserError
from aspectlex.base.settings import ParseSettings, Settings
from aspectlex.reading.files import file_records
from aspectlex.text.detection import language_of
from aspectlex.text.parsing import with_parse_columns

_DOCUMENTS_PER_BATCH = 500


def sentence_signs(sentences: list[str], model: Model, domain: str | None, parsing: ParseSettings) -> list[int]:
    """The sign of the sum of each sentence's mentions."""
    columns = {"title": [None] * len(sentences), "text": sentences, "language": list(map(language_of, sentences))}
    texts = pa.record_batch({name: pa.array(values, pa.string()) for name, values in columns.items()})
    batch = with_parse_columns(texts, parsing).append_column("domain", pa.repeat(domain or "", len(sentences)))
    signs = np.zeros(len(sentences), np.int64)
    for key, numbers, rows in by_lexicon(batch.filter(batch["tokens"].is_valid())):
        parses = model.parses(key, rows)
        is_mention, meant = model.lexicon(key).read(parses)
        places = np.flatnonzero(batch["tokens"].is_valid().to_numpy(False))[numbers]
        signs[places] = np.sign(np.bincount(parses.review_of_candidate, meant * is_mention, len(parses)))
    return list(signs.tolist())


def read_documents(
    paths: Sequence[str], model: Model, settings: Settings, domain: str | None = None
) -> Iterator[list[GivenDocument]]:
    """Batches of the files' documents, with their sentences' polarity."""
    domain = choose_domain(model, domain)
    if domain is None:
        raise UserError("the run has several domains: choose one with --domain")
    records = file_records(paths)
    while batch := list(islice(records, _DOCUMENTS_PER_BATCH)):
        if broken := next((record for record in batch if record.fields is None), None):
            raise UserError(f"{broken.source}: {broken.cause}")
        yield given_documents(
            [(record.source, record.fields or {}) for record in batch],
            lambda sentences: sentence_signs(sentences, model, domain, settings.parse),
        )
