import pytest

from aspectlex.text.detection import language_of
from helpers import RULES, mentions_of, triplets

GOOD, BAD = "positive", "negative"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("面料很舒服", [("面料", "舒服", GOOD)]),
        ("拉链不太结实。", [("拉链", "结实", BAD)]),
        ("房间一点也不脏", [("房间", "脏", GOOD)]),
        ("颜色和款式都很时尚", [("款式", "时尚", GOOD), ("颜色", "时尚", GOOD)]),
        ("外形美观大方", [("外形", "大方", GOOD), ("外形", "美观", GOOD)]),
        ("非常粗糙的做工", [("做工", "粗糙", BAD)]),
        ("很喜欢这个颜色", [("颜色", "喜欢", GOOD)]),
        ("水壶漏水", [("水壶", "漏水", BAD)]),
        ("價格實惠", [("价格", "实惠", GOOD)]),
        ("散热性能：非常出色\n其他：暂无", [("散热性能", "出色", GOOD)]),
        ("袖子不够长", [("袖子", "长", BAD)]),
        ("没有异味", [("异味", "(absent)", GOOD)]),
        ("希望质量好", [("质量", "好", "neutral")]),
        ("太失望了", [("(overall)", "失望", BAD)]),
    ],
)
def test_a_sentence_gives_its_mentions(text, expected):
    assert triplets(text, settings=RULES) == expected


def test_offsets_point_into_the_original_text():
    text = "😀<br/>包裝很精緻&hellip;<b>說明書</b>模糊"
    assert [
        (text[slice(*m["feature_span"])], text[slice(*m["opinion_span"])]) for m in mentions_of(text, settings=RULES)
    ] == [
        ("包裝", "精緻"),
        ("說明書", "模糊"),
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Great", "en"),
        ("Pork a la plancha was superb", "en"),
        ("I ordered 小笼包 and it was the best thing on the menu", "en"),
        ("iPhone 11 Pro 很好用", "zh"),
        ("Muy buena la cámara, pero el precio es alto", "other"),
        ("Das Gerät ist sehr gut", "other"),
        ("画面がとてもきれいです", "other"),
        ("Отличный товар", "other"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language
