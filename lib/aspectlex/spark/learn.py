"""From parsed reviews to each lexicon's optimisation problem, and its solution."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.alignment.discovery import is_product_name
from aspectlex.applying.model import Model, unstacked
from aspectlex.base.schemas import LexiconKey
from aspectlex.base.settings import PairSettings, Settings
from aspectlex.lexicon.borrowing import SMALL_DOMAIN, KnownScores
from aspectlex.lexicon.discriminators import discriminators_for
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.lookup import DomainLexicon
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.word_files import chosen_words
from aspectlex.spark import matrices, pairs
from aspectlex.spark.frames import to_arrow
from aspectlex.text.parsing import token_hashes


def find_pairs(parsed: DataFrame, keys: Iterable[LexiconKey], model: Model, settings: PairSettings) -> pa.Table:
    phrases = {
        key: (*(settings.discriminators or discriminators_for(model.classifier(key).product_nouns, key[0])),)
        for key in keys
    }
    hashes = {(own, language): token_hashes(own, language) for own, language in {(p, k[0]) for k, p in phrases.items()}}
    counts = pairs.counted(parsed, {key: hashes[own, key[0]] for key, own in phrases.items()}, model.overrides)
    found = to_arrow(pairs.selected(counts, settings, model.overrides))
    return found.sort_by([(name, "ascending") for name in ("language", "domain", "feature", "opinion")])


def nodes_of(
    found: pa.Table, sizes: dict[LexiconKey, int], model: Model, catalogue: Catalogue
) -> dict[LexiconKey, Nodes]:
    """The pairs whose feature is no product's name. The largest domain comes first, for small ones to borrow from."""
    features = found["feature"].drop_null().unique().to_pylist()
    nouns = {noun for classifier in model.classifiers.values() for noun in classifier.product_nouns}
    listed = zip(features, catalogue.are_names(features), strict=True)
    names = {f for f, known in listed if known or is_product_name(f, model.name_words, nouns)}
    nodes = {}
    for key, rows in sorted(unstacked(found).items(), key=lambda item: (-sizes[item[0]], item[0])):
        unwanted = pa.array(sorted(names - model.overrides.rules(key[1]).added), pa.string())
        if len(kept := rows.filter(pc.invert(pc.is_in(rows["feature"], unwanted)))):
            nodes[key] = Nodes(key[0], kept)
    return nodes


def evidence_blocks(parsed: DataFrame, nodes: dict[LexiconKey, Nodes], model: Model, settings: Settings) -> DataFrame:
    share = parsed.sparkSession.sparkContext.broadcast
    judges = Model(classifiers=model.classifiers, overrides=model.overrides)
    return matrices.summed_blocks(
        parsed, share(judges), share(nodes), settings.reviews, settings.objective.links == "paper"
    )


def learn_lexicons(
    blocks: Callable[[set[str]], Iterable[pa.RecordBatch]],
    sizes: dict[LexiconKey, int],
    nodes: dict[LexiconKey, Nodes],
    model: Model,
    settings: Settings,
) -> tuple[dict[LexiconKey, DomainLexicon], dict[LexiconKey, dict[str, Any]]]:
    """The lexicons, and how the solver ended on each."""
    words = {language: chosen_words(settings.objective.word_lists, language) for language in {key[0] for key in nodes}}
    borrowers = {key[0] for key in nodes if sizes[key] < SMALL_DOMAIN}
    known: dict[str, KnownScores] = defaultdict(KnownScores)
    lexicons, outcomes = {}, {}
    for key, evidence in matrices.collected(blocks, nodes):
        language, rules = key[0], model.overrides.rules(key[1])
        elsewhere = known[language].of(nodes[key]) if sizes[key] < SMALL_DOMAIN else np.zeros(len(nodes[key]))
        problem = Problem.build(nodes[key], evidence, words[language], elsewhere, settings.objective, rules)
        entries, solution = problem.entries(settings)
        if language in borrowers:
            known[language].add(entries)
        lexicons[key] = DomainLexicon(language, entries)
        outcomes[key] = {
            "iterations": solution.iterations,
            "kkt_residual": solution.residual,
            "converged": solution.converged,
        }
    return lexicons, outcomes
