"""A planted corpus uses words against the network's belief. The lexicon and the mentions must follow the corpus."""

import random

import numpy as np
import pyarrow.compute as pc
import pytest

from aspectlex.applying.model import Model
from aspectlex.base.schemas import DEFAULT_DOMAIN
from aspectlex.base.settings import Settings
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import gather
from aspectlex.lexicon.lookup import DomainLexicon
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.overrides import Overrides
from aspectlex.lexicon.review_model import train_review_model
from aspectlex.lexicon.tally import tally
from aspectlex.text.wordlists import general_words
from helpers import mentions_of, parsed

FEATURES = ["coach", "music", "studio", "equipment", "staff", "shower", "schedule"]
WORDS = {1: ["great", "excellent", "wonderful", "amazing"], -1: ["terrible", "awful", "poor", "horrible"]}
PLANTED = {("workout", "brutal"): 1, ("mat", "glorpy"): 1, ("floor", "glorpy"): -1}


def review(chance):
    """One remark in ten runs against its review."""
    side = chance.choice([1, 1, -1])
    remarks = [(feature, chance.choice(WORDS[side if chance.random() < 0.9 else -side])) for feature in FEATURES]
    remarks = chance.sample(remarks, 3) + [
        pair for pair, sign in PLANTED.items() if sign == side and chance.random() < 0.3
    ]
    chance.shuffle(remarks)
    return " ".join(
        f"The {feature} was {chance.choice(['', 'very ', 'so '])}{opinion}." for feature, opinion in remarks
    )


@pytest.fixture(scope="module")
def model():
    chance = random.Random(0)
    parses = parsed([review(chance) for _ in range(600)])
    table = tally(parses, []).filter(pc.field("opinion").is_valid())
    nodes = Nodes("en", table.append_column("feature_count", table["count"]))
    classifier = train_review_model(parses, "en", np.full(len(parses), np.nan), False)
    scores, clauses = classifier.scores(parses)
    evidence = gather(parses, nodes, scores >= 0, classifier.class_weights(scores >= 0), clauses)
    problem = Problem.build(nodes, evidence, general_words("en"), np.zeros(len(nodes)), Settings().objective)
    return Model({("en", DEFAULT_DOMAIN): DomainLexicon("en", problem.entries(Settings())[0])})


def sign_of(text, model=None):
    [mention] = mentions_of(text, model)
    return {"positive": 1, "negative": -1, "neutral": 0}[mention["polarity"]]


def test_the_network_alone_takes_brutal_for_blame():
    assert sign_of("The workout was brutal.") == -1


@pytest.mark.parametrize(("pair", "sign"), PLANTED.items())
def test_the_lexicon_and_the_mentions_follow_the_corpus(model, pair, sign):
    assert model.lexicon(("en", DEFAULT_DOMAIN)).nodes.row(*pair)["sign"] == sign
    assert sign_of("The {} was very {}.".format(*pair), model) == sign


def test_a_sentence_can_still_turn_a_pair(model):
    assert sign_of("The workout was too brutal.", model) == -1
    assert sign_of("The coach was not great.", model) == -1


def test_a_fixed_polarity_outranks_the_network():
    overrides = Overrides(polarity={"coach": {"great": "negative"}, "music": {"loud": "neutral"}})
    model = Model().with_overrides(overrides, [("en", DEFAULT_DOMAIN)])
    texts = ["The coach was great.", "The coach was not great.", "The music was loud."]
    assert [sign_of(text, model) for text in texts] == [-1, 1, 0]
