import pytest

from aspectlex.text import boilerplate
from aspectlex.text.cleaning import cleaned_reviews

KEPT = {
    "The tap drips. Reply from the manager: We are sorry, our rooms are lovely.": "The tap drips.",
    "Too salty\nResponse from the owner 3 weeks ago Thanks for the great visit!": "Too salty",
    "Late again.\nReply from Parcel Co\nHi Sam, sorry about the delay.": "Late again.",
    "鞋底太硬【卖家回复】亲，鞋子很舒服的": "鞋底太硬",
    "(Translated by Google) Cold soup\n\n(Original)\nSopa fría": "Cold soup",
    "Kalte Suppe\n\n(Translated by Google)\nCold soup": "Cold soup",
    "The hinge broke… Read more": "The hinge broke…",
    "✅ Trip Verified | The crew was rude.": "The crew was rude.",
    "Leaks. 12 people found this helpful": "Leaks.",
    "Pros: price Cons: none so far.": "price",
    "The lid wasnâ€™t tight ðŸ˜€": "The lid wasn’t tight 😀",
    "质量很差".encode().decode("latin-1"): "质量很差",
}
UNTOUCHED = [
    "I got no response from the seller: they never wrote back to me.",
    "Seller response: very slow",
    "Response from the owner was rude.",
    "I bought it to read more",
    "The screen is good: bright and sharp.",
    "Good - but slow",
    "Bad\nNever again",
    "Nothing works",
    "No complaints",
    "The café’s crème brûlée à la mode",
    "没有想象的好",
    "👎",
]
PLACEHOLDERS = [
    "N/A",
    " No Negative ",
    "no comment.",
    "--",
    "暂无",
    "该用户未填写评价内容",
    "系统默认好评！",
    "Pros: n/a\nCons: none",
]


def cleaned(texts):
    return cleaned_reviews([None] * len(texts), texts, [None] * len(texts))


@pytest.mark.parametrize("text", KEPT)
def test_only_the_writers_words_are_left(text):
    [review] = cleaned([text])
    assert review.text.strip("\u200b\n ") == KEPT[text]
    assert review.places is not None or review.text.index(KEPT[text]) == text.rindex(KEPT[text])


@pytest.mark.parametrize("text", UNTOUCHED)
def test_the_writers_own_use_of_such_words_stays(text):
    [review] = cleaned([text])
    assert (review.text, review.is_placeholder, list(review.sections)) == (text, False, [])


@pytest.mark.parametrize("text", PLACEHOLDERS)
def test_a_placeholder_is_no_review(text):
    assert cleaned([text])[0].is_placeholder


def test_repaired_text_knows_its_places():
    [review] = cleaned([given := "A cafÃ© that wasnâ€™t clean"])
    words = [(review.text.index(word), len(word)) for word in ("café", "wasn’t", "clean")]
    assert [given[review.places[at] : review.places[at + n]] for at, n in words] == ["cafÃ©", "wasnâ€™t", "clean"]


def test_a_section_ends_at_the_next_heading_or_a_closing_remark():
    [review] = cleaned(["Fine. PROS - size, weight\nNot so good things: noise. Overall a good buy"])
    assert [(review.text[a:b].strip(), side) for a, b, side in review.sections] == [("size, weight", 1), ("noise.", -1)]


def test_screening_a_batch_changes_nothing(monkeypatch):
    texts = [*KEPT, *UNTOUCHED, *PLACEHOLDERS]
    alone = [(review.text, list(review.sections), review.is_placeholder) for review in cleaned(texts)]
    monkeypatch.setattr(boilerplate, "_LEAST_SCREENED", 0)
    assert [(review.text, list(review.sections), review.is_placeholder) for review in cleaned(texts)] == alone
