import pyarrow as pa

from aspectlex.applying.annotate import Annotator
from aspectlex.applying.model import Model
from aspectlex.base.settings import ParseSettings, Settings
from aspectlex.reading.records import Record
from aspectlex.reading.reviews import review_batches
from aspectlex.text.detection import language_of
from aspectlex.text.parses import Parses
from aspectlex.text.parsing import parse

RULES = Settings(parse=ParseSettings(extractor="rules"))


def parsed(texts, settings=None):
    batch = parse(texts, list(map(language_of, texts)), (settings or Settings()).parse)
    return Parses(
        batch.append_column("text", pa.array(texts)).append_column("title", pa.nulls(len(texts), pa.string()))
    )


def mentions_of(text, model=None, products=(), settings=None, **fields):
    """With no model, polarity comes from the network."""
    settings = settings or Settings()
    [batch] = review_batches([Record("test", 1, {"text": text, **fields})], settings.input)
    return Annotator(model or Model(), settings, products).annotate(batch)[0]["mentions"]


def triplets(text, **options):
    return sorted((m["feature"], m["opinion"], m["polarity"]) for m in mentions_of(text, **options))
