"""The polarity paper's experiments, on the parse that a run has stored."""

from dataclasses import dataclass, replace

import numpy as np
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.applying.model import Model
from aspectlex.base.arrays import Array
from aspectlex.base.errors import UserError
from aspectlex.base.schemas import LexiconKey
from aspectlex.base.settings import ParseSettings, Settings
from aspectlex.evaluation.labels import Signs
from aspectlex.evaluation.linear_program import optimize, signed_frequencies
from aspectlex.evaluation.tables import Table
from aspectlex.evaluation.trials import Trials, changed
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import Evidence
from aspectlex.lexicon.word_files import chosen_words
from aspectlex.spark import classify, ingest, learn, matrices
from aspectlex.spark.frames import to_arrow
from aspectlex.spark.parse import corpus_schema, unparsed, with_parses
from aspectlex.spark.tables import read_files
from aspectlex.store.layout import CORPUS
from aspectlex.store.runs import Run
from aspectlex.text.parses import Parses
from aspectlex.text.versions import parser_fingerprints

_PROGRAM_REVIEWS, _PROGRAM_PAIRS = 5000, 1500  # the linear program needs A itself, so it gets a sample


def stored_parses(spark: SparkSession, run: Run, key: LexiconKey, parsing: ParseSettings) -> DataFrame:
    """One lexicon's reviews, without the copies. They are parsed again if another parser made the run's."""
    own = (F.col("language") == key[0]) & (F.col("domain") == key[1])
    rows = read_files(spark, run.table_files(CORPUS), corpus_schema([])).where(own)
    rows = rows.join(F.broadcast(ingest.copies(rows).select("review_id")), "review_id", "left_anti")
    parsers = parser_fingerprints(parsing)
    if run.state.parsers.get(key[0]) == parsers[key[0]]:
        return rows
    return with_parses(unparsed(rows, parsers, []), parsing).cache()


@dataclass
class Experiments:
    parsed: DataFrame
    """The reviews of one lexicon."""
    key: LexiconKey
    settings: Settings
    pool: Signs
    gold: Signs

    def __post_init__(self) -> None:
        self.settings = changed(self.settings, "reviews", supervision="text")
        counts = self.parsed.select(F.count("*"), F.count("rating"), F.count("sub_ratings")).collect()[0]
        sizes, self._rated, self._sub_rated = {self.key: counts[0]}, counts[1], counts[2]
        self._model = Model(classifiers=classify.train_classifiers(self.parsed, sizes, self.settings.reviews))
        pairs = learn.find_pairs(self.parsed, sizes, self._model, self.settings.pairs)
        found = learn.nodes_of(pairs, sizes, self._model, Catalogue())
        if self.key not in found:
            raise UserError("under these settings the lexicon is empty")
        self._nodes = found[self.key]
        self._pairs = list(zip(*(self._nodes.table[name].to_pylist() for name in ("feature", "opinion")), strict=True))
        # As in the paper, the gold pairs are among those extracted, so that recall measures the labelling alone.
        self.gold = {pair: self.gold[pair] for pair in self._pairs if pair in self.gold}
        self._evidence, self._boost = self._problem("text")
        self.trials = Trials(self._boost, self.settings, self.pool, self.gold)

    def _problem(self, supervision: str) -> tuple[Evidence, Problem]:
        settings = changed(self.settings, "reviews", supervision=supervision)
        nodes = {self.key: self._nodes}
        blocks = learn.evidence_blocks(self.parsed, nodes, self._model, settings)
        [(_, evidence)] = matrices.collected(lambda _: to_arrow(blocks).to_batches(), nodes)
        words = chosen_words(settings.objective.word_lists, self.key[0])
        return evidence, Problem.build(self._nodes, evidence, words, np.zeros(len(self._nodes)), settings.objective)

    def _supervised_by(self, supervision: str) -> dict[str, float | None]:
        return replace(self.trials, problem=self._problem(supervision)[1]).solved()

    def _optimized(self) -> Array:
        labelled = np.array([pair in self.pool or pair in self.gold for pair in self._pairs])
        frequent = np.argsort(-self._nodes.column("count") * self._nodes.is_pair, kind="stable")[:_PROGRAM_PAIRS]
        chosen = np.union1d(np.flatnonzero(labelled), frequent)
        rated = self.parsed.where(F.col("rating").isNotNull()).orderBy("digest", "review_id").limit(_PROGRAM_REVIEWS)
        sample = to_arrow(rated.select("rating", "candidates", "features", "opinions")).combine_chunks().to_batches()[0]
        links = [self._evidence[name][chosen][:, chosen] for name in ("and", "but")]
        scores = np.zeros(len(self._nodes))
        a = signed_frequencies(Parses(sample), self._nodes, chosen)
        scores[chosen] = optimize(a, sample["rating"].to_numpy(), self._boost.listed[chosen], *links)
        return scores

    def methods(self) -> Table:
        """A method is left out if the reviews lack the ratings that it needs."""
        results = {"General": self.trials.measures(self._boost.listed)}
        if self._rated:
            results["Optimize"] = self.trials.measures(self._optimized())
            results["Overall"] = self._supervised_by("stars")
        if self._sub_rated:
            results["Subaspect"] = self._supervised_by("sub_ratings")
        results["Boost"] = self.trials.solved()
        title = f"Methods (table 4), on the {len(self.gold):,} gold pairs that were extracted"
        return Table(title, [{"method": method, **scores} for method, scores in results.items()])
