import random
from collections import Counter, defaultdict

import pytest

from aspectlex.alignment.catalogue import Catalogue
from aspectlex.applying.mentions import said_in
from aspectlex.lexicon.lookup import DomainLexicon
from aspectlex.text.languages import language_writing
from aspectlex.topics.erasing import Eraser, wording_of
from aspectlex.topics.frame import DomainFrame, Frame
from aspectlex.topics.learning import learn_topics
from aspectlex.topics.model import Topics
from helpers import parsed

# Each planted topic's features, and what is said against them.
PLANTED = {
    "staff": (["staff", "receptionist", "waiter"], ["rude", "unfriendly", "unhelpful"]),
    "bed": (["bed", "mattress", "pillow"], ["uncomfortable", "lumpy"]),
    "bathroom": (["bathroom", "shower", "toilet"], ["dirty", "filthy"]),
    "price": (["price", "bill", "rate"], ["expensive", "overpriced"]),
}
LATE = {"wifi": (["wifi", "internet", "connection"], ["unreliable", "unstable"])}
VERDICTS = ["I love it.", "This place is terrible.", "This place is great."]


def planted(topics, each=40):
    rng = random.Random(0)
    return [
        (name, f"The {rng.choice(features)} was {rng.choice(opinions)}.")
        for _ in range(each)
        for name, (features, opinions) in topics.items()
    ]


def said(texts):
    return said_in(parsed(texts), DomainLexicon(language_writing(texts[0]).code), Catalogue())


def learnt(texts, **frame):
    return learn_topics(said(texts), language_writing(texts[0]).code, DomainFrame(**frame))


def placed(topics, texts):
    """The topic and point of each text's first mention."""
    mentions = said(texts)
    pairs = list(zip(*(column.to_pylist() for column in topics(mentions)), strict=True))
    first = dict(zip(mentions.reviews.tolist()[::-1], pairs[::-1], strict=True))
    return [first.get(number, "no mention") for number in range(len(texts))]


CORPUS = [text for _, text in planted(PLANTED)] + VERDICTS * 10


@pytest.fixture(scope="module")
def found():
    return learnt(CORPUS)


def test_planted_topics_are_found_and_named_by_their_own_words(found):
    rows, names = planted(PLANTED), defaultdict(Counter)
    for (truth, _), place in zip(rows, placed(found[0], [text for _, text in rows]), strict=True):
        names[truth][place[0]] += 1
    chosen = {truth: counts.most_common(1)[0] for truth, counts in names.items()}
    assert len({name for name, _ in chosen.values()}) == len(PLANTED)
    for truth, (name, count) in chosen.items():
        assert count >= 36
        assert any(word in name for words in PLANTED[truth] for word in words)
    assert not any("place" in name for name in found[1])


def test_only_bare_verdicts_are_overall_and_a_stranger_fits_nowhere(found):
    places = placed(found[0], [*VERDICTS, "It was filthy.", "The bathroom was dirty.", "The plot was boring."])
    assert [topic for topic, _ in places[:3]] == ["(overall)"] * 3
    assert places[3][0] == places[4][0] != "(overall)"
    assert places[5] == (None, None)


def test_a_point_gathers_wordings_and_parts_opposites():
    wordings = ["too small", "too tight", "too big", "too huge"]
    texts = [f"The size is {wording}." for wording in wordings for _ in range(12 if wording[4] in "sb" else 5)]
    topics, _ = learnt(texts + CORPUS, topics={"Size": ["size"]})
    points = [point for _, point in placed(topics, [f"The size is {wording}." for wording in wordings])]
    assert points == ["size too small"] * 2 + ["size too big"] * 2


def test_given_topics_go_by_meaning_and_the_rest_is_still_found():
    topics, others = learnt(CORPUS, topics={"People!": ["staff", "rude"], "Sleep": ["bedding", "mattress"]})
    texts = ["The receptionist was unfriendly.", "The pillow was uncomfortable.", "The price was expensive."]
    names = [topic for topic, _ in placed(topics, texts)]
    assert names[:2] == ["People!", "Sleep"]
    assert names[2] in others


def test_a_dropped_topic_takes_its_mentions_and_is_not_found_again(found):
    [(name, _)] = placed(found[0], ["The price was expensive."])
    rest = {other: phrases for other, phrases in found[1].items() if other != name}
    topics, new = learnt(CORPUS, topics=rest, drop={name: found[1][name]})
    assert not new
    assert placed(topics, ["The price was expensive."]) == [(None, None)]


def test_the_kept_frame_gives_the_same_topics_again(found):
    topics, new = learnt(CORPUS, topics=found[1], points=found[0].point_names)
    assert not new
    assert topics.to_bytes() == found[0].to_bytes()


def test_a_new_complaint_becomes_one_new_topic_and_the_others_stay(found):
    late = [text for _, text in planted(LATE, 12)]
    topics, new = learnt(CORPUS + late, topics=found[1], points=found[0].point_names)
    assert {topic for topic, _ in placed(topics, late)} == set(new)
    assert len(new) == 1
    assert placed(topics, CORPUS) == placed(found[0], CORPUS)


def test_no_batch_and_no_saving_changes_a_topic(found):
    texts = [*CORPUS[:8], "The staff was rude, and the shower was filthy. I love it."]
    loaded = Topics.from_bytes(found[0].to_bytes())
    assert [placed(loaded, [text])[0] for text in texts] == placed(found[0], texts)


def test_spellings_and_synonyms_are_one_and_siblings_are_not():
    features = ["ad", "ad", "advert", "color", "color", "colour", "fridge", "fridge", "refrigerator", "soup", "salad"]
    topics, _ = learnt([f"The {feature} is terrible." for feature in features * 4])
    assert topics.synonyms == {"advert": "ad", "colour": "color", "refrigerator": "fridge"}


def test_erased_words_leave_the_names_the_phrases_and_the_vectors():
    topics, new = learnt(CORPUS + ["The zorblax was dirty.", "The zorblax was great."] * 5, topics={"zorblax": ["bed"]})
    frame = Frame(topics=new | {"zorblax": ["zorblax dirty", "bed"]}, points=topics.point_names)
    assert "zorblax" in wording_of([topics], Frame())
    eraser = Eraser({"zorblax"}, frame)
    left = eraser.topics_left(topics)
    assert "zorblax" not in wording_of([left], eraser.frame_left())
    assert b"zorblax" not in left.to_bytes()
    assert len(left.space.hashes) == len(topics.space.hashes) - 1
    assert placed(left, ["The bed was lumpy."])[0][0] == "bed" and eraser.frame_left().topics["bed"] == ["bed"]


def test_chinese_topics():
    kinds = [["早餐很难吃。", "饭菜很难吃。"], ["服务员很冷漠。", "服务员很粗鲁。"], ["卫生间很脏。", "厕所很脏。"]]
    topics, _ = learnt([text for kind in kinds for text in kind] * 10)
    names = [{topic for topic, _ in placed(topics, kind)} for kind in kinds]
    assert list(map(len, names)) == [1, 1, 1]
    assert len(set.union(*names) - {None}) == 3


@pytest.mark.parametrize(
    "texts", [["We went there."], ["I love it."], ["The soup was terrible.", "The bed was great."]]
)
def test_a_few_reviews_give_no_topic_and_store_none_of_their_words(texts):
    topics, new = learnt(texts)
    assert (new, topics.point_names, len(topics.space.hashes)) == ({}, [], 0)
