"""All that a run learnt, in the form that applies it to reviews."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.base.schemas import DEFAULT_DOMAIN, ENTRIES, EVIDENCE_PARTS, LexiconKey
from aspectlex.lexicon.lookup import DomainLexicon
from aspectlex.lexicon.overrides import Overrides
from aspectlex.lexicon.review_model import ReviewModel
from aspectlex.text.parses import Parses
from aspectlex.topics.frame import Frame
from aspectlex.topics.model import Topics

SHARED = ""
"""The domain under which a language's shared classifier and topics are kept. No review has it."""
TOPICS_FILE = "topics.parquet"
"""A model that was stored before there were topics lacks it."""
MODEL_FILES = ("entries.parquet", "classifiers.parquet", "names.json", TOPICS_FILE)


def by_lexicon(batch: pa.RecordBatch) -> Iterator[tuple[LexiconKey, np.ndarray, pa.RecordBatch]]:
    """Each language and domain in the batch, with its row numbers and its rows. Rejected rows have no language."""
    keys = pc.binary_join_element_wise(
        *(batch[name].cast(pa.string()) for name in ("language", "domain")), "\t"
    ).dictionary_encode()
    numbers = keys.indices.fill_null(-1).to_numpy()
    order = np.argsort(numbers, kind="stable")
    bounds = np.searchsorted(numbers[order], np.arange(len(keys.dictionary) + 1))
    for number, key in enumerate(keys.dictionary.to_pylist()):
        language, domain = key.split("\t", 1)
        rows = order[bounds[number] : bounds[number + 1]]
        yield (language, domain), rows, batch if len(rows) == len(batch) else batch.take(rows)


def with_key(table: pa.Table, key: LexiconKey) -> pa.Table:
    for name, value in (("domain", key[1]), ("language", key[0])):
        table = table.add_column(0, name, pa.repeat(value, len(table)))
    return table


def listed_pairs(entries: pa.Table) -> pa.Table:
    """The entries that users see: no bare opinion words, and no descriptions, nor fixed pairs that no review has."""
    return entries.filter(pc.and_not(entries["feature"].is_valid(), entries["describes"])).filter(pc.field("count") > 0)


def stacked(tables: dict[LexiconKey, pa.Table], schema: pa.Schema) -> pa.Table:
    """Each lexicon's rows under its language and domain."""
    keyed = [with_key(table.cast(schema), key) for key, table in sorted(tables.items())]
    return pa.concat_tables([with_key(schema.empty_table(), ("", "")), *keyed])


def unstacked(table: pa.Table) -> dict[LexiconKey, pa.Table]:
    parts = (part for batch in table.combine_chunks().to_batches() for part in by_lexicon(batch))
    return {key: pa.table(rows).drop_columns(["language", "domain"]) for key, _, rows in parts}


def to_parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


def from_parquet(content: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read()


def classifier_table(classifiers: Mapping[LexiconKey, ReviewModel | Topics]) -> pa.Table:
    rows = [{"language": k[0], "domain": k[1], "arrays": classifiers[k].to_bytes()} for k in sorted(classifiers)]
    return pa.Table.from_pylist(
        rows, pa.schema({"language": pa.string(), "domain": pa.string(), "arrays": pa.binary()})
    )


def classifiers_of(table: pa.Table) -> dict[LexiconKey, ReviewModel]:
    return {(row["language"], row["domain"]): ReviewModel.from_bytes(row["arrays"]) for row in table.to_pylist()}


def topics_table(topics: dict[LexiconKey, Topics], frame: Frame) -> pa.Table:
    return classifier_table(topics).replace_schema_metadata({"frame": frame.model_dump_json()})


def topics_in(table: pa.Table) -> tuple[dict[LexiconKey, Topics], Frame]:
    topics = {(row["language"], row["domain"]): Topics.from_bytes(row["arrays"]) for row in table.to_pylist()}
    return topics, Frame.model_validate_json(table.schema.metadata[b"frame"])


def _from_format_2(entries: pa.Table) -> pa.Table:
    """Its lexicons were learnt with no network, whose share and lean are therefore zero."""
    zeros, evidence = np.zeros(len(entries)), entries["evidence"].combine_chunks()
    parts = [zeros if name == "network" else evidence.field(name) for name in EVIDENCE_PARTS]
    widened = pa.StructArray.from_arrays(parts, list(EVIDENCE_PARTS))
    return entries.drop_columns("evidence").append_column("evidence", widened).append_column("lean", pa.array(zeros))


def lexicons_of(entries: pa.Table) -> dict[LexiconKey, DomainLexicon]:
    return {key: DomainLexicon(key[0], rows) for key, rows in unstacked(entries).items()}


@dataclass
class Model:
    lexicons: dict[LexiconKey, DomainLexicon] = field(default_factory=dict)
    classifiers: dict[LexiconKey, ReviewModel] = field(default_factory=dict)
    name_words: frozenset[str] = frozenset()
    """Words that the corpus uses in product names."""
    item_titles: dict[str, str] = field(default_factory=dict)
    """What reviewers call the items that have no name."""
    overrides: Overrides = field(default_factory=Overrides)
    topics: dict[LexiconKey, Topics] = field(default_factory=dict)
    frame: Frame = field(default_factory=Frame)
    """The topics as names and phrases, which the next refresh starts from."""
    frame_source: str = ""
    """The fingerprint of the `--topics` file that the frame began as."""
    taught_names: dict[str, int] = field(default_factory=dict)
    """The corpus's names, each with its `Standing`."""

    @property
    def reads_text(self) -> bool:
        """Whether a classifier needs the text beside the parse."""
        return any(classifier.use_paper for classifier in self.classifiers.values())

    def parses(self, key: LexiconKey, rows: pa.RecordBatch) -> Parses:
        return Parses(rows, self.overrides.rules(key[1]).synonyms)

    def serving(self, keys: Iterable[LexiconKey]) -> Model:
        """A model that was learnt with no domains serves every domain."""
        keys = [key for key in keys if key not in self.lexicons and (key[0], DEFAULT_DOMAIN) in self.lexicons]
        return replace(
            self,
            lexicons=self.lexicons | {key: self.lexicons[key[0], DEFAULT_DOMAIN] for key in keys},
            classifiers=self.classifiers
            | {(key[0], SHARED): self.classifier((key[0], DEFAULT_DOMAIN)) for key in keys},
            topics=self.topics | {key: own for key in keys if (own := self.topics.get((key[0], DEFAULT_DOMAIN)))},
        )

    def with_overrides(self, overrides: Overrides, keys: Iterable[LexiconKey] = ()) -> Model:
        """`keys` get a lexicon, if they lack one, to hold the fixed pairs. It stays if it has no pair at all."""
        lexicons = {
            key: DomainLexicon(key[0], overrides.rules(key[1]).applied(self.lexicon(key).nodes))
            for key in sorted({*self.lexicons, *keys})
        }
        return replace(self, lexicons=lexicons, overrides=overrides)

    def with_lexicons(self, keys: Iterable[Sequence[str]]) -> Model:
        """A domain that was too small to give any pair is still one of the model's."""
        empty = {
            (language, domain): DomainLexicon(language)
            for language, domain in keys
            if (language, domain) not in self.lexicons
        }
        return replace(self, lexicons=self.lexicons | empty)

    def lexicon(self, key: LexiconKey) -> DomainLexicon:
        """The general word list stands in for a lexicon that was never learnt."""
        return self.lexicons.get(key) or DomainLexicon(key[0])

    def classifier(self, key: LexiconKey) -> ReviewModel:
        return self.classifiers.get(key) or self.classifiers.get((key[0], SHARED)) or ReviewModel.untrained(key[0])

    def topics_of(self, key: LexiconKey) -> Topics | None:
        return self.topics.get(key) or self.topics.get((key[0], SHARED))

    def catalogue(self, products: Iterable[Product]) -> Catalogue:
        """The products, with what the corpus taught about names."""
        return Catalogue(products, self.name_words, self.item_titles, self.taught_names)

    def entries(self) -> pa.Table:
        return stacked({key: lexicon.nodes.table for key, lexicon in self.lexicons.items()}, ENTRIES)

    def to_files(self) -> dict[str, bytes]:
        names = {
            "lexicons": sorted(self.lexicons),
            "name_words": sorted(self.name_words),
            "item_titles": self.item_titles,
            "frame_source": self.frame_source,
            "taught_names": self.taught_names,
            "overrides": self.overrides.model_dump(exclude_defaults=True),
        }
        contents = (
            to_parquet(self.entries()),
            to_parquet(classifier_table(self.classifiers)),
            json.dumps(names, sort_keys=True).encode(),
            to_parquet(topics_table(self.topics, self.frame)),
        )
        return dict(zip(MODEL_FILES, contents, strict=True))

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> Model:
        entries, classifiers = (from_parquet(files[name]) for name in MODEL_FILES[:2])
        names = json.loads(files[MODEL_FILES[2]])
        topics, frame = topics_in(from_parquet(files[TOPICS_FILE])) if TOPICS_FILE in files else ({}, Frame())
        return cls(
            lexicons_of(entries if "lean" in entries.column_names else _from_format_2(entries)),
            classifiers_of(classifiers),
            frozenset(names["name_words"]),
            names["item_titles"],
            Overrides.model_validate(names.get("overrides", {})),
            topics,
            frame,
            names.get("frame_source", ""),
            names.get("taught_names", {}),
        ).with_lexicons(names.get("lexicons", []))
