import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from aspectlex.base.settings import ParseSettings
from aspectlex.text import parsing
from aspectlex.text.candidates import Flag
from aspectlex.text.extractor import heads
from aspectlex.text.extractor.decoding import NONE, Thresholds, decode
from aspectlex.text.extractor.network import shipped_files
from aspectlex.text.languages import LANGUAGES, language_named, language_writing
from conftest import SAMPLE, read_lines
from helpers import mentions_of, parsed, triplets

GOOD, BAD = "positive", "negative"


def parse(texts):
    return parsing.parse(texts, [language_writing(text).code for text in texts], ParseSettings()).to_pylist()


@pytest.fixture(scope="module")
def texts():
    return [row["text"] for row in read_lines(SAMPLE)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The hinges are sturdy and elegant.", [("hinge", "elegant", GOOD), ("hinge", "sturdy", GOOD)]),
        ("The lid and the handle are ugly.", [("handle", "ugly", BAD), ("lid", "ugly", BAD)]),
        ("The zipper isn&#39;t very reliable.", [("zipper", "reliable", BAD)]),
        ("We waited 50 minutes.", [("(overall)", "wait (time)", BAD)]),
        ("The plumber never answered.", [("plumber", "answer", BAD)]),
        ("There is no lag.", [("lag", "(absent)", GOOD)]),
        ("We came for my aunt's birthday.", []),
        ("面料很舒服，拉链不结实", [("拉链", "结实", BAD), ("面料", "舒服", GOOD)]),
        ("等了两个小时", [("(overall)", "等(时间)", BAD)]),
        ("麵料很舒服", [("面料", "舒服", GOOD)]),
    ],
)
def test_opinions_are_found_with_no_lexicon(text, expected):
    assert triplets(text) == expected


def test_spans_point_into_the_text_as_given():
    for text, feature, opinion in [
        ("😀 The <b>carrying case</b> is flimsy", "carrying case", "flimsy"),
        ("😀<br>這個麵料很舒服", "麵料", "舒服"),
    ]:
        [mention] = mentions_of(text)
        assert (text[slice(*mention["feature_span"])], text[slice(*mention["opinion_span"])]) == (feature, opinion)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("The strap is not comfortable.", Flag.NEGATED),
        ("The glaze is too sweet.", Flag.COMPLAINT | Flag.CUE_AGAINST),
        ("The cord is not long enough.", Flag.NEGATED | Flag.COMPLAINT | Flag.CUE_FOR),
        ("The lens is sharper than I am used to.", Flag.COMPARATIVE),
        ("Please add a snooze button.", Flag.REQUEST),
        ("面料太好了", 0),
        ("面料太薄了", Flag.COMPLAINT | Flag.CUE_AGAINST),
    ],
)
def test_how_an_opinion_is_worded(text, flags):
    [candidate] = parsed([text]).candidates
    assert candidate["flags"] == flags | Flag.HEARD | Flag.GRADED | Flag.PREDICATIVE


def test_the_network_tells_a_former_product_from_this_one():
    former, present = parsed(["My old kettle was noisy.", "This kettle is quiet."]).candidates["elsewhere"]
    assert present < 50 and former > 128


@pytest.mark.parametrize(
    ("language", "form", "wordings"),
    [
        ("en", "wait (time)", ["waited 50 minutes", "waited an hour", "waiting for over two hours", "wait 2 - 3 days"]),
        ("en", "die after (time)", ["died after a week", "dies after just 3 months"]),
        ("en", "charge (number)", ["charged me $ 30", "charges 4.50"]),
        ("en", "stop working", ["stopped working", "stops working"]),
        ("en", "good", ["goooood", "very good"]),
        ("en", "5 stars", ["5 stars"]),
        ("en", "disappointed", ["disappointed"]),
        ("en", "well-made", ["well - made"]),
        ("zh", "等(时间)", ["等了两个小时", "等了50分钟", "等了一个多小时", "等半天"]),
        ("zh", "坏", ["坏了", "坏"]),
        ("zh", "受不了", ["受不了"]),
        ("zh", "超值", ["非常超值"]),
    ],
)
def test_wordings_of_one_opinion_share_a_form(language, form, wordings):
    units = str.split if language == "en" else list
    assert {language_named(language).opinion_form(units(wording)) for wording in wordings} == {form}


def test_a_parse_does_not_depend_on_its_batch(texts):
    """The long texts cross the network's chunks, at other places in each order."""
    texts = [*texts[::4], " ".join(texts[:100]), "", "!", "好" * 3000]
    alone = [parse([text])[0] for text in texts]
    for seed in range(3):
        order = random.Random(seed).sample(range(len(texts)), len(texts))
        assert parse([texts[i] for i in order]) == [alone[i] for i in order]


def test_threads_share_the_vocabulary_safely(texts):
    def with_new_words(thread):
        return [f"{text} zq{thread}x{number}" for number, text in enumerate(texts[::5])]

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda thread: [parse([text])[0] for text in with_new_words(thread)], range(8)))
    parsing._loaded.clear()
    assert together == [parse(with_new_words(thread)) for thread in range(8)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_network_is_small_enough_to_ship(language):
    assert sum(map(len, shipped_files(language))) < 15e6


@pytest.mark.parametrize("seed", range(20))
def test_decoding_recovers_planted_spans_and_links(seed):
    """Each sentence has up to three features and one opinion, whose query points at a chosen few of them."""
    chance = random.Random(seed)
    outputs, sentence = np.full((60, heads.OUTPUTS), heads.ZERO, np.uint8), np.arange(60) // 12
    outputs[:, [heads.FEATURE_TAGS.start, heads.OPINION_TAGS.start]] += 60
    bias = np.full(2 * heads.LINK_REACH + 1, -5.0)
    bias[heads.LINK_REACH] = 0

    def tag(columns, start, end):
        outputs[start, columns.start + heads.BEGINS] = outputs[start + 1 : end, columns.start + heads.CONTINUES] = 255

    planted = []
    for first in range(0, 60, 12):
        opinion, *features = [(s, s + chance.randint(1, 3)) for s in chance.sample(range(first, first + 12, 3), 4)]
        features = sorted(features[: chance.randint(0, 3)])
        linked = [feature for feature in features if chance.random() < 0.6]
        tag(heads.OPINION_TAGS, *opinion)
        outputs[opinion[0], heads.QUERY.start] += 10
        for feature in features:
            tag(heads.FEATURE_TAGS, *feature)
            outputs[feature[1] - 1, heads.KEY.start] += feature in linked
        planted += [(opinion, feature) for feature in linked or [None]]

    weights = heads.LinkWeights(np.zeros((len(bias), heads.LINK_WIDTH), np.int32), bias, 1.0)
    found = decode(outputs, sentence, weights, Thresholds())
    opinions, features = (list(zip(s.starts, s.ends, strict=True)) for s in (found.opinions, found.features))
    links = zip(found.opinion_of_link, found.feature_of_link, strict=True)
    assert [(opinions[o], None if f == NONE else features[f]) for o, f in links] == planted
