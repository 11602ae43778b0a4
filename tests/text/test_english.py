import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectlex.base.settings import ParseSettings
from aspectlex.text.en.analyser import EnglishAnalyser
from aspectlex.text.en.grammar import singular
from aspectlex.text.en.syntax import LABELS, TAGS, Syntax
from aspectlex.text.en.tokenizer import Tokenizer
from aspectlex.text.parses import encode
from aspectlex.text.parsing import parse
from conftest import SAMPLE, read_lines
from helpers import RULES, mentions_of, parsed, triplets

GOOD, BAD, NEUTRAL = "positive", "negative", "neutral"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The hinges are sturdy and elegant.", [("hinge", "elegant", GOOD), ("hinge", "sturdy", GOOD)]),
        ("It has a flimsy strap.", [("strap", "flimsy", BAD)]),
        ("The lid and the handle are ugly.", [("handle", "ugly", BAD), ("lid", "ugly", BAD)]),
        ("I love the carrying case.", [("carrying case", "love", GOOD)]),
        ("The zipper isn&#39;t very reliable.", [("zipper", "reliable", BAD)]),
        ("the straps dont seem durable", [("strap", "durable", BAD)]),
        ("The motor is never noisy.", [("motor", "noisy", GOOD)]),
        ("I don't believe the lock is secure.", [("lock", "secure", BAD)]),
        (
            "The pump is not reliable, but the hose is excellent.",
            [("hose", "excellent", GOOD), ("pump", "reliable", BAD)],
        ),
        ("The glaze is too sweet.", [("glaze", "sweet", BAD)]),
        ("The cord is not long enough.", [("cord", "long", BAD)]),
        ("I wish the dial were bigger.", [("dial", "bigger", BAD)]),
        ("The stitching could be better.", [("stitching", "better", BAD)]),
        ("The stitching could not be nicer.", [("stitching", "nicer", GOOD)]),
        ("Do you think the blade is durable?", [("blade", "durable", NEUTRAL)]),
        ("If the blade is durable, I will keep it.", [("blade", "durable", NEUTRAL)]),
        ("The timer stopped working.", [("timer", "stop working", BAD)]),
        ("The timer is easy to use.", [("timer", "easy to use", GOOD)]),
        ("The frame is well made.", [("frame", "well made", GOOD)]),
        ("The handle fell off.", [("handle", "fall off", BAD)]),
        ("It broke after two days.", [("(overall)", "break", BAD)]),
        ("It lacks a carrying strap.", [("carrying strap", "(absent)", BAD)]),
        ("There is no hassle.", [("hassle", "(absent)", GOOD)]),
        ("The manual is a joke.", [("manual", "joke", BAD)]),
        ("We drank red wine at the front desk.", []),
    ],
)
def test_a_sentence_gives_its_mentions(text, expected):
    assert triplets(text, settings=RULES) == expected


def test_offsets_point_into_the_original_text_and_title():
    title, text = "😀 Superb lens", "<p>The <b>grip</b> isn’t comfortable.The dials&nbsp;are awful<br />Great strap"
    found = mentions_of(text, settings=RULES, title=title)
    source = {"title": title, "text": text}
    spans = [(m["field"], *(source[m["field"]][slice(*m[s])] for s in ("feature_span", "opinion_span"))) for m in found]
    assert spans == [
        ("title", "lens", "Superb"),
        ("text", "grip", "comfortable"),
        ("text", "dials", "awful"),
        ("text", "strap", "Great"),
    ]
    assert [m["polarity"] for m in found] == [GOOD, BAD, BAD, GOOD]
    assert found[2]["sentence"] == "The dials&nbsp;are awful<br />"


@pytest.mark.parametrize(
    ("plural", "one"),
    [("batteries", "battery"), ("cookies", "cookie"), ("boxes", "box"), ("knives", "knife"), ("glass", "glass")],
)
def test_singular(plural, one):
    assert singular(plural) == one


def test_a_parse_does_not_depend_on_its_batch():
    texts = [row["text"] for row in read_lines(SAMPLE)[::2]] + ["", "!", "no"]
    order = np.random.default_rng(0).permutation(len(texts))
    together = parsed([texts[i] for i in order], RULES).batch.take(np.argsort(order)).to_pylist()
    assert together == [parsed([text], RULES).batch.to_pylist()[0] for text in texts]


PIECES = "the screen is not no great too to use - , . ? and or but it I love lacks of have well made enough"
PIECES += " 的 很 不 好 屏幕 ："
TEXT = st.lists(st.sampled_from([*PIECES.split(), "\n", "<br>", "&amp;", "’s"]) | st.text(max_size=2), max_size=14)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(TEXT.map(" ".join) | TEXT.map("".join), min_size=1, max_size=3), st.sampled_from(["en", "zh"]))
@pytest.mark.parametrize("extractor", [RULES.parse, ParseSettings()], ids=["rules", "network"])
def test_any_text_parses_alone_as_in_company(extractor, texts, language):
    together = parse(texts, [language] * len(texts), extractor).to_pylist()
    assert together == [parse([text], [language], extractor).to_pylist()[0] for text in texts]


@pytest.mark.parametrize("seed", range(10))
def test_the_rules_survive_any_parse_and_stay_within_the_sentence(seed):
    random, analyser = np.random.default_rng(seed), EnglishAnalyser()
    tokens = analyser.tokenise(
        [" ".join(random.choice(PIECES.split()[:-6], random.integers(1, 12))) for _ in range(500)]
    )
    sentence = np.cumsum(tokens.opens_sentence)
    heads = np.array([random.choice(np.flatnonzero(sentence == own)) for own in sentence])
    tags = random.choice(list((TAGS + "NNNAAVV").encode()), len(tokens)).astype(np.uint8)
    analysis = analyser.analyse(
        tokens, Syntax(tags, heads, random.integers(len(LABELS), size=len(tokens), dtype=np.uint8))
    )
    named = analysis.candidates.rows[analysis.candidates.rows["feature_start"] >= 0]
    assert len(named)
    for row in named:
        text = np.searchsorted(tokens.bounds, row["opinion_token"], "right") - 1
        first, ends = tokens.bounds[text], tokens.ends[tokens.bounds[text] : tokens.bounds[text + 1]]
        last_tokens = first + np.searchsorted(ends, [row["feature_end"], row["opinion_end"]])
        assert set(sentence[last_tokens]) == {sentence[row["feature_token"]]}
    assert len(encode(analysis)) == 500


def test_a_spacy_pipeline_feeds_the_same_rules(monkeypatch):
    @spacy.Language.component("given_parse")
    def given_parse(doc):
        for token, tag, label, head in zip(
            doc, ["DT", "NNS", "VBP", "JJ"], ["det", "nsubj", "ROOT", "acomp"], [1, 2, 2, 2], strict=True
        ):
            token.tag_, token.dep_, token.head = tag, label, doc[head]
        return doc

    pipeline = spacy.blank("en")
    pipeline.add_pipe("given_parse")
    monkeypatch.setattr(spacy, "load", lambda name, exclude: pipeline)
    [found] = parse(["the zorbs are blick"], ["en"], ParseSettings(english_parser="any_pipeline")).to_pylist()
    assert (found["features"], found["opinions"]) == ("zorb", "blick")


def test_glued_sentences_and_markup_split():
    tokens = Tokenizer()(["Fine.It's sharpCons:<i>none</i>"])
    assert tokens.words() == ["fine", ".", "it", "'s", "sharp", "cons", ":", "none"]
    assert np.flatnonzero(tokens.opens_sentence).tolist() == [0, 2, 5]
