import random

import pytest

from aspectlex.alignment import roles
from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.alignment.discovery import is_product_name, survey_names
from aspectlex.alignment.phrase_index import PhraseIndex, phrase_hashes
from helpers import mentions_of

PRODUCTS = [
    Product("5d3", "Canon EOS 5D Mark III 22.3 MP Full Frame Digital SLR Camera (Body)"),
    Product("d90", "Nikon D90 12.3MP Digital SLR Camera with 18-105mm Lens"),
    Product("air", "Apple iPad Air (16GB, Wi-Fi)"),
    Product("mini", "Apple iPad mini (32GB)"),
    Product("stand", "iPad stand"),
    Product("mi10", "小米10 双模5G 骁龙865 8GB+128GB 游戏手机"),
    Product("red", "Zentar Q7 Speaker (Red)", parent="q7"),
    Product("blue", "Zentar Q7 Speaker (Blue)", ("the tin can",), parent="q7"),
    Product("tab", "Orbo T2 Tablet"),
]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Canon EOS 5D Mark III", "5d3"),
        ("5d3", "5d3"),
        ("5D III", "5d3"),
        ("5D mk3", "5d3"),
        ("nikon d-90", "d90"),
        ("ＩＰＡＤ ａｉｒ", "air"),
        ("iPad", "family:ipad"),
        ("iPads", "family:ipad"),
        ("iPad stand", "stand"),
        ("小米10", "mi10"),
        ("米10", "mi10"),
        ("Q7", "q7"),
        ("the tin can", "q7"),
        ("D900", None),
        ("digital camera", None),
        ("16GB", None),
    ],
)
def test_a_name_is_matched_however_it_is_typed(typed, expected):
    catalogue = Catalogue(PRODUCTS)
    [found] = catalogue.index.find([f"I tried {typed}, once."])
    assert [catalogue.target(alias).id for _, _, alias in found] == [expected] * bool(expected)


def test_the_phrase_index_agrees_with_brute_force():
    chooser, words = random.Random(0), ["ab", "cd", "ef", "gh"]
    phrases = sorted({" ".join(chooser.choices(words, k=chooser.randint(2, 3))) for _ in range(12)})
    hashes, beginnings = phrase_hashes(phrases)
    texts = [" ".join(chooser.choices(words, k=12)) for _ in range(50)]
    for text, found in zip(texts, PhraseIndex(hashes[hashes.argsort()], beginnings).find(texts), strict=True):
        expected, start = [], 0
        while start < len(text):
            longest = max((phrase for phrase in phrases if text.startswith(phrase, start)), key=len, default="")
            expected += [(start, longest)] if longest else []
            start += len(longest) + 1 if longest else 3
        assert [(start, phrases[hashes.argsort()[number]]) for start, _, number in found] == expected


def aligned(text, item="tab"):
    found = mentions_of(text, products=PRODUCTS, item_id=item)
    return [(m["feature"], m["polarity"], m["object_id"], *["derived"] * m["derived"]) for m in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The screen is great.", [("screen", "positive", "tab")]),
        (
            "I sold my Nikon D90 for this. Its autofocus was sluggish; this one is superb. The grip is great.",
            [("autofocus", "negative", "d90"), ("(overall)", "positive", "tab"), ("grip", "positive", "tab")],
        ),
        (
            "The iPad's screen is nicer than this one's.",
            [("screen", "positive", "family:ipad"), ("screen", "negative", "tab", "derived")],
        ),
        (
            "The speakers are better than the iPad Air's.",
            [("speaker", "positive", "tab"), ("speaker", "negative", "air", "derived")],
        ),
        ("My old one had a terrible battery.", [("battery", "negative", None)]),
        ("This tablet has a terrible battery.", [("battery", "negative", "tab")]),
        ("The Nikon D90 is wonderful.", [("(overall)", "positive", "d90")]),
        ("I love the Orbo T2.", [("(overall)", "positive", "tab")]),
        ("小米10的屏幕很差。", [("屏幕", "negative", "mi10")]),
        ("屏幕比小米10清晰。", [("屏幕", "positive", "tab"), ("屏幕", "negative", "mi10", "derived")]),
    ],
)
def test_each_opinion_lands_on_its_product(text, expected):
    assert aligned(text) == expected


def test_a_family_name_is_the_item_for_a_member_but_not_for_an_accessory():
    text = "The iPad has a great screen."
    assert [aligned(text, item)[0][2] for item in ("air", "stand")] == ["air", "family:ipad"]


def test_variants_roll_up_and_no_item_is_no_object():
    assert [aligned("The bass is great.", item)[0][2] for item in ("red", "blue", None)] == ["q7", "q7", None]


def test_names_that_the_catalogue_lacks_are_found():
    texts = (
        ["It beats my Zorbex K2, and is better than expected."] * 4 + ["Better than the Price"] + ["a low price"] * 5
    )
    assert survey_names(texts, "en") == {"Zorbex K2": 4}


def test_an_unnamed_item_is_called_what_its_reviews_call_it():
    texts, items = ["The D90 is fine."] * 20 + ["Like an iPad."] * 4 + ["Hm."] * 16, ["x"] * 20 + ["y"] * 20
    texts, items = texts + ["Not an iPad."] * 40, items + ["air"] * 40
    assert Catalogue(PRODUCTS).infer_titles(texts, items) == {"x": "90 d", "y": ""}


def test_the_rules_do_a_bounded_amount_of_work_per_mention_in_an_endless_sentence(monkeypatch):
    calls, joins = [], roles._joins
    monkeypatch.setattr(roles, "_joins", lambda *arguments: calls.append(None) or joins(*arguments))
    found = aligned("屏幕很好比小米10好" * 500)
    assert len(found) >= 500
    assert len(calls) < 100 * len(found)


def test_a_discovered_name_is_no_feature():
    phrases = ["zorbex k2", "zorbex tablet", "zorbex", "zorbex screen", "tablet"]
    assert [is_product_name(phrase, {"zorbex"}, {"tablet"}) for phrase in phrases] == [True, True, True, False, False]
