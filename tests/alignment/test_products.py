import pytest

from aspectlex.alignment import roles
from aspectlex.alignment.catalogue import Catalogue, Product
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


def aligned(text, item="tab"):
    """Whichever features the extractor gives them."""
    found = mentions_of(text, products=PRODUCTS, item_id=item)
    assert all(m["rival"] == (m["object_id"] not in (item, "q7") and item is not None) for m in found)
    return [(m["polarity"], m["object_id"], *["derived"] * m["derived"]) for m in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The screen is great.", [("positive", "tab")]),
        (
            "I sold my Nikon D90 for this. Its autofocus was sluggish; this one is superb. The grip is great.",
            [("negative", "d90"), ("positive", "tab")],
        ),
        (
            "The iPad's screen is nicer than this one's.",
            [("positive", "family:ipad"), ("negative", "tab", "derived")],
        ),
        (
            "The speakers are better than the iPad Air's.",
            [("positive", "tab"), ("negative", "air", "derived")],
        ),
        ("My old one had a terrible battery.", [("negative", "rival:(unnamed)")]),
        ("My old Acme had a much better keyboard.", [("positive", "rival:acme")]),
        (
            "I had a Nook. The screen was dim. It froze. This one is great.",
            [("negative", "rival:nook"), ("positive", "tab")],
        ),
        ("之前买的那个很卡，这个很流畅。", [("negative", "rival:(unnamed)"), ("positive", "tab")]),
        ("I bought it from Amazon. The Intel processor is fast.", [("positive", "tab")]),
        ("This tablet has a terrible battery.", [("negative", "tab")]),
        ("The Nikon D90 is wonderful.", [("positive", "d90")]),
        ("I love the Orbo T2.", [("positive", "tab")]),
        ("小米10的屏幕很差。", [("negative", "mi10")]),
        ("屏幕比小米10清晰。", [("positive", "tab"), ("negative", "mi10", "derived")]),
    ],
)
def test_each_opinion_lands_on_its_product(text, expected):
    assert set(aligned(text)) == set(expected)


def test_a_family_name_is_the_item_for_a_member_but_not_for_an_accessory():
    text = "The iPad has a great screen."
    assert [aligned(text, item)[0][1] for item in ("air", "stand")] == ["air", "family:ipad"]


def test_variants_roll_up_and_no_item_is_no_object():
    assert [aligned("The bass is great.", item)[0][1] for item in ("red", "blue", None)] == ["q7", "q7", None]


def test_with_no_item_a_catalogued_product_is_no_rival():
    assert set(aligned("The Nikon D90 is wonderful.", None)) == {("positive", "d90")}


def test_the_rules_do_a_bounded_amount_of_work_per_mention_in_an_endless_sentence(monkeypatch):
    calls, joins = [], roles._joins
    monkeypatch.setattr(roles, "_joins", lambda *arguments: calls.append(None) or joins(*arguments))
    found = aligned("屏幕很好比小米10好" * 500)
    assert len(found) >= 500
    assert len(calls) < 100 * len(found)
