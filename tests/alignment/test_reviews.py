"""Alignment in reviews, on opinions that are marked in the text, so that no extractor bears on the result."""

import random
import re

import numpy as np
import pytest

from aspectlex.alignment.aligner import Aligner
from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.alignment.doubts import DoubtModel, shipped_model
from aspectlex.alignment.reviews import align_reviews
from aspectlex.alignment.signposts import Opinions, ReviewBatch, Signposts
from aspectlex.alignment.taught_names import Standing
from aspectlex.base.settings import AlignmentSettings
from aspectlex.text.languages import language_writing

UNNAMED = "rival:(unnamed)"
MARKED = re.compile(r"\[([+-])(>?)(.+?)\]")
TAUGHT = {"Nook": Standing.RIVAL, "Kobo": Standing.RIVAL, "Readly": Standing.PRODUCT, "Shopio": Standing.BYSTANDER}
CATALOGUE = Catalogue(inferred_titles={"item": "readly"}, taught=TAUGHT)


def batch_of(*marked):
    """An opinion is written as [+good] or [-bad], and one that compares as [+>better]."""
    texts, rows, sentences = [MARKED.sub(r"\3", text) for text in marked], [], []
    for review, text in enumerate(marked):
        for match in MARKED.finditer(text):
            start = len(MARKED.sub(r"\3", text[: match.start()]))
            span = start, start + len(match[3])
            rows.append((review, *span, *span, int(match[1] + "1"), bool(match[2])))
        sentences += [(match.start(), review) for match in re.finditer(r"(?:^|(?<=\. )|(?<=。))(?=.)", texts[review])]
    *columns, compares = np.array(rows).T
    opinions = Opinions(*columns, compares > 0, np.full(len(rows), np.nan))
    return ReviewBatch(texts, ["item"] * len(texts), *np.array(sentences).T, opinions)


class Given(DoubtModel):
    def __call__(self, posts, opinions):
        return self.blend


def objects(*marked, doubts=None, catalogue=CATALOGUE, **settings):
    """Each opinion's object, followed by those that it is compared with."""
    batch, language = batch_of(*marked), language_writing(marked[0])
    model = shipped_model(language)
    model = model if doubts is None else Given(model.vocabulary, model.weights, np.array(doubts))
    found = ["item"] * len(batch.opinions.review)
    for mention, named, others in align_reviews(
        batch, language, catalogue, Aligner.load(AlignmentSettings(**settings)), model
    ):
        found[mention] = " > ".join(each.id for each in (named, *others))
    return found


NOOK = "I had a Nook. The screen was [-dim]. It [-froze]. The case [-cracked]. This one is [+great]."


@pytest.mark.parametrize("presolve", [True, False])
def test_an_object_holds_over_a_passage_and_no_further(presolve):
    doubts = [0.9, 0.45, 0.8, 0.45]
    assert objects(NOOK, doubts=doubts, presolve=presolve) == ["rival:nook"] * 3 + ["item"]
    assert objects(NOOK, doubts=doubts, constraints={"passage": "off"}) == ["rival:nook", "item", UNNAMED, "item"]


def test_a_lone_doubt_yields_to_the_passage_around_it():
    text = "It is [+light]. The screen is [+sharp]. The case is [+nice]."
    assert objects(text, doubts=[0, 0.55, 0]) == ["item"] * 3
    assert objects(text, doubts=[0, 0.55, 0], constraints={"passage": "off"}) == ["item", UNNAMED, "item"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My old Acme was [+good].", "rival:acme"),
        ("My old one was [+good].", UNNAMED),
        ("My old Readly was [+good].", UNNAMED),
        ("kobo is [+good].", "rival:kobo"),
        ("Unlike the Kobo, the Nook is [+good].", "rival:nook"),
        ("I had a Kobo. Then I got a Nook, and its screen was [+good].", "rival:nook"),
        ("I had a Nook. One. Two. Three. Others are [+good].", UNNAMED),
        ("The one from Shopio was [+good].", UNNAMED),
        ("I had one in Denver that was [+good].", UNNAMED),
    ],
)
def test_an_opinion_about_a_rival_goes_to_the_one_in_sight(text, expected):
    assert objects(text, doubts=[0.9]) == [expected]


def test_a_catalogue_wins_where_it_knows_the_name():
    catalogue = Catalogue([Product("b7", "Nook", ("Nook",)), Product("item", "Readly R1")], taught=TAUGHT)
    assert objects("The Nook is [+good].", "The Kobo is [+good].", doubts=[0.9, 0.9], catalogue=catalogue) == [
        "b7",
        "rival:kobo",
    ]


@pytest.mark.parametrize(
    ("text", "doubt", "expected"),
    [
        ("It is [+>faster] than my Nook.", 0, "item > rival:nook"),
        ("It is [+>faster] than my old one.", 0, f"item > {UNNAMED}"),
        ("It is [+>faster] than other readers.", 0, f"item > {UNNAMED}"),
        ("It is [+>faster] than I thought.", 0, "item"),
        ("Nothing is [+>faster] than the Readly.", 0, "item"),
        ("It is [+>cheaper] than Shopio said.", 0, "item"),
        ("The Nook is [+>faster] than this one.", 0.4, "rival:nook > item"),
        ("比之前买的[+>快]", 0, f"item > {UNNAMED}"),
    ],
)
def test_a_comparison_has_two_sides(text, doubt, expected):
    assert objects(text, doubts=[doubt]) == [expected]


def test_a_review_with_no_sign_of_a_rival_gets_no_program(monkeypatch):
    monkeypatch.delattr("aspectlex.alignment.reviews.Document")
    assert objects("This Readly is [+great]. Shopio was [+quick]. The screen is [-dim].") == ["item"] * 3


def test_a_review_is_aligned_alone_as_in_company():
    texts = [
        NOOK,
        "[+Good]",
        "[+:)]",
        "My old one was [-slow], but this is [+>faster] than a Kobo.",
        "I had",
        "[-Bad]. Kobo",
    ]
    with_opinions = [text for text in texts if "[" in text]
    assert objects(*texts) == [found for text in with_opinions for found in objects(text)]


@pytest.mark.parametrize("sample", ["x", "好"])
def test_doubts_do_not_depend_on_the_neighbouring_reviews(sample):
    language = language_writing(sample)
    model, chooser = shipped_model(language), random.Random(0)
    pieces = "my old|the|than|other|Kobo|Acme|x9|this|👍|,|. |之前买的|比|好|[+good]|[->worse]|[+:)]".split("|")
    texts = [
        " ".join(chooser.sample(["[+:)]", *chooser.choices(pieces, k=count)], count + 1)) for count in [*range(6)] * 25
    ]

    def doubts(*marked):
        batch = batch_of(*marked)
        return model(Signposts(batch, language, CATALOGUE, model.vocabulary), batch.opinions).tolist()

    assert doubts(*texts) == [doubt for text in texts for doubt in doubts(text)]
