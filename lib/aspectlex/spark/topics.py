"""Draw each domain's sample, and learn its topics on the driver."""

from collections import Counter
from collections.abc import Collection
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.applying.mentions import said_in
from aspectlex.applying.model import SHARED, Model, by_lexicon
from aspectlex.base.schemas import LexiconKey
from aspectlex.spark.frames import LEXICON, to_arrow
from aspectlex.spark.parse import DRAWS
from aspectlex.text.parses import TOKEN
from aspectlex.topics.frame import DomainFrame, Frame
from aspectlex.topics.learning import learn_topics
from aspectlex.topics.model import Topics

_MOST_DOMAINS = 100
_WHOLE_SAMPLES = 10
"""All the domains together get no more than this many full samples."""
_NEWEST_SHARE = 0.2
_TOKENS_A_REVIEW = 50
_SAMPLED_BYTES = 5000
_COLUMNS = ["digest", "review_id", "copy_key", "title", "text", "tokens", "candidates", "features", "opinions"]


def _owners(sizes: dict[LexiconKey, int], named: Collection[str]) -> dict[LexiconKey, int]:
    """The sizes of the domains that get topics of their own, and of each language's others together."""
    owners = Counter[LexiconKey]()
    for place, key in enumerate(sorted(sizes, key=lambda key: (-sizes[key], key))):
        owners[key if place < _MOST_DOMAINS or key[1] in named else (key[0], SHARED)] += sizes[key]
    return owners


def _bounded(rows: pa.RecordBatch, size: int) -> pa.RecordBatch:
    """With no copies, and no more tokens than the size allows. The newest reviews are cut like the others."""
    rows = rows.sort_by([("digest", "ascending"), ("review_id", "ascending")])
    copy_keys = pc.coalesce(rows["copy_key"], rows["digest"]).to_numpy()
    rows = rows.take(np.sort(np.unique(copy_keys, return_index=True)[1]))
    tokens = np.cumsum(pc.binary_length(rows["tokens"]).to_numpy()) // TOKEN.itemsize
    return rows.slice(0, max(1, np.searchsorted(tokens, size * _TOKENS_A_REVIEW)))


def draw_samples(
    corpus: DataFrame, sizes: dict[LexiconKey, int], frame: Frame, size: int
) -> dict[LexiconKey, pa.RecordBatch]:
    """By content hash, in one action. A large corpus adds its newest reviews, so that a new complaint shows at once."""
    owners = _owners(sizes, frame.domain)
    each = min(size, size * _WHOLE_SAMPLES // len(owners))
    limits = {"\t".join(key): min(DRAWS, DRAWS * each // count + 1) for key, count in owners.items()}
    is_own = F.concat_ws("\t", *LEXICON).isin(list(limits))
    rows = corpus.where(F.coalesce(F.octet_length("text"), F.lit(0)) <= _SAMPLED_BYTES)
    rows = rows.withColumn("domain", F.when(is_own, F.col("domain")).otherwise(SHARED))
    limit = F.create_map(*(F.lit(part) for pair in limits.items() for part in pair))[F.concat_ws("\t", *LEXICON)]
    parts = [rows.where((F.col("_draw") < max(limits.values())) & (F.col("_draw") < limit))]
    if min(limits.values()) < DRAWS:
        dated = rows.where(F.col("date").isNotNull()).select("date", *LEXICON, *_COLUMNS)
        parts.append(dated.orderBy(F.desc("date"), "digest", "review_id").limit(int(size * _NEWEST_SHARE)))
    drawn = to_arrow(reduce(DataFrame.union, (part.select(*LEXICON, *_COLUMNS) for part in parts)))
    batches = drawn.combine_chunks().to_batches()
    return {key: _bounded(own, size) for batch in batches for key, _, own in by_lexicon(batch)}


def learn_all(
    samples: dict[LexiconKey, pa.RecordBatch], model: Model, catalogue: Catalogue, frame: Frame
) -> tuple[dict[LexiconKey, Topics], Frame]:
    """With the frame to keep: the given one, and in each domain what was found beside it."""
    learnt, found = {}, dict[str, DomainFrame]()
    for (language, domain), rows in sorted(samples.items()):
        said = said_in(model.parses((language, domain), rows), model.lexicon((language, domain)), catalogue)
        earlier = found.get(domain, DomainFrame())
        topics, new = learn_topics(said, language, frame.of(domain), model.name_words, taken=earlier.topics)
        learnt[language, domain] = topics
        found[domain] = earlier.under(DomainFrame(topics=new, points=list(filter(None, topics.point_names))))
    own = {name: frame.domain.get(name, DomainFrame()).model_copy(update={"points": []}) for name in found}
    domains = frame.domain | {name: own[name].under(found[name]) for name in found}
    return learnt, frame.model_copy(update={"domain": domains, "points": []})
