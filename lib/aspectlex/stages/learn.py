"""From parsed reviews to each lexicon's optimisation problem, and its solution."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.alignment.discovery import is_product_name
from aspectlex.config import Settings
from aspectlex.lexicon.borrowing import SMALL_DOMAIN, KnownScores
from aspectlex.lexicon.discriminators import discriminators_for
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import Evidence
from aspectlex.lexicon.lookup import Lexicon
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.word_files import chosen_words
from aspectlex.model import Model, by_lexicon
from aspectlex.schemas import LexiconKey
from aspectlex.stages import matrices, pairs
from aspectlex.text.parsing import token_hashes


def find_nodes(
    parsed: DataFrame, sizes: dict[LexiconKey, int], model: Model, catalogue: Catalogue, settings: Settings
) -> dict[LexiconKey, Nodes]:
    """The largest domain comes first, so that small ones can borrow from those before them."""
    discriminators = {
        key: token_hashes(
            settings.pairs.discriminators or discriminators_for(model.classifier(key).product_nouns, key[0]), key[0]
        )
        for key in sizes
    }
    table = pairs.selected(pairs.counted(parsed, discriminators), settings.pairs).toArrow()
    features = table["feature"].drop_null().unique().to_pylist()
    nouns = {noun for classifier in model.classifiers.values() for noun in classifier.product_nouns}
    listed = zip(features, catalogue.are_names(features), strict=True)
    names = pa.array([f for f, known in listed if known or is_product_name(f, model.name_words, nouns)], pa.string())
    table = table.filter(pc.invert(pc.is_in(table["feature"], names))).sort_by(
        [("feature", "ascending"), ("opinion", "ascending")]
    )
    found = {
        key: Nodes(key[0], pa.table(rows))
        for batch in table.combine_chunks().to_batches()
        for key, _, rows in by_lexicon(batch)
    }
    return {key: found[key] for key in sorted(found, key=lambda key: (-sizes[key], key))}


def sum_evidence(
    parsed: DataFrame, nodes: dict[LexiconKey, Nodes], model: Model, settings: Settings
) -> Iterator[tuple[LexiconKey, Evidence]]:
    share = parsed.sparkSession.sparkContext.broadcast
    blocks = matrices.summed_blocks(parsed, share(Model(classifiers=model.classifiers)), share(nodes), settings.reviews)
    return matrices.collected(blocks, nodes)


def learn_lexicons(
    parsed: DataFrame, sizes: dict[LexiconKey, int], nodes: dict[LexiconKey, Nodes], model: Model, settings: Settings
) -> tuple[dict[LexiconKey, Lexicon], dict[LexiconKey, dict[str, Any]]]:
    """The lexicons, and how the solver ended on each."""
    words = {language: chosen_words(settings.objective.word_lists, language) for language in {key[0] for key in nodes}}
    borrowers = {key[0] for key in nodes if sizes[key] < SMALL_DOMAIN}
    known: dict[str, KnownScores] = defaultdict(KnownScores)
    lexicons, outcomes = {}, {}
    for key, evidence in sum_evidence(parsed, nodes, model, settings):
        language = key[0]
        elsewhere = known[language].of(nodes[key]) if sizes[key] < SMALL_DOMAIN else np.zeros(len(nodes[key]))
        entries, solution = Problem.build(nodes[key], evidence, words[language], elsewhere, settings.objective).entries(
            settings
        )
        if language in borrowers:
            known[language].add(entries)
        lexicons[key] = Lexicon(language, entries)
        outcomes[key] = {
            "iterations": solution.iterations,
            "kkt_residual": solution.residual,
            "converged": solution.converged,
        }
    return lexicons, outcomes
