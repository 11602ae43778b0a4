"""What a review's layout and its cleaning give, under either extractor."""

import pytest

from aspectlex.applying.annotate import Annotator
from aspectlex.applying.model import Model
from aspectlex.base.settings import Settings
from aspectlex.reading.in_memory import held_reviews
from aspectlex.text.candidates import Flag
from helpers import RULES, parsed


@pytest.fixture(params=[Settings(), RULES], ids=["network", "rules"])
def annotate(request):
    annotator = Annotator(Model(), request.param)
    return lambda row: next(annotator.annotate_all(held_reviews([row], request.param.input)))


def said(annotation, row):
    """Each mention's field, the words of its feature there, and its polarity."""
    row = row if isinstance(row, dict) else {"text": row}
    named = (m for m in annotation["mentions"] if m["feature_span"])
    return sorted((m["field"], row[m["field"]][slice(*m["feature_span"])], m["polarity"]) for m in named)


def test_each_column_is_mined_and_its_side_decides_bare_phrases(annotate):
    row = {"title": "Our stay", "Liked": " The pool, the garden", "Disliked": "Parking. The bed was terrible"}
    assert said(annotate(row), row) == [
        ("Disliked", "Parking", "negative"), ("Disliked", "bed", "negative"),
        ("Liked", "garden", "positive"), ("Liked", "pool", "positive"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "praised", "blamed"),
    [
        ("Pros:\n- zoom\n- grip\nCons: the strap and check-in", ["grip", "zoom"], ["check-in", "strap"]),
        ("优点：外观、音质 缺点：就是价格", ["外观", "音质"], ["价格"]),
        ("Likes: zoom. Dislikes: nothing so far", ["zoom"], []),
        ("Coffee 9/10, decor: 2/5", ["Coffee"], ["decor"]),
        ("Cons: we went there with my mother and two of her friends, Ann and Tom", [], []),
        ("Ordered 3/10", [], []),
    ],
)
def test_lists_and_scores_within_one_text(annotate, text, praised, blamed):
    found = said(annotate(text), text)
    assert [[words for _, words, p in found if p == side] for side in ("positive", "negative")] == [praised, blamed]


def test_a_side_is_evidence_on_the_opinions_under_it():
    texts = [f"{heading}the room is small." for heading in ("Pros: ", "Cons: ")]
    pro, con = parsed(texts).candidates["lean"].tolist()
    assert pro > con
    cues = parsed(texts, RULES).candidates["flags"] & (Flag.CUE_FOR | Flag.CUE_AGAINST)
    assert cues.tolist() == [Flag.CUE_FOR, Flag.CUE_AGAINST]


def test_spans_point_into_garbled_text_as_given(annotate):
    row = {"title": "ðŸ˜€ðŸ˜€", "text": "Itâ€™s new ðŸ˜€. The cafÃ© is terrible."}
    [mention] = [m for m in annotate(row)["mentions"] if m["feature_span"]]
    assert (mention["feature"], row["text"][slice(*mention["feature_span"])]) == ("café", "cafÃ©")
    assert row["text"][slice(*mention["opinion_span"])] == "terrible"


def test_a_reply_gives_no_praise_and_an_original_no_mention(annotate):
    for text in (
        "The sheets were dirty. Owner's reply: Our rooms are lovely and our staff are friendly.",
        "(Translated by Google) The sheets were dirty.\n(Original)\nLas sábanas sucias, un servicio terrible",
    ):
        found = annotate(text)
        assert (found["polarity"], said(found, text)) == ("negative", [("text", "sheets", "negative")])


def test_emoji_give_a_review_its_polarity(annotate):
    assert [annotate(text)["polarity"] for text in ("👎👎", "👍")] == ["negative", "positive"]
