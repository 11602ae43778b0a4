from aspectlex.alignment.catalogue import Catalogue, Product
from aspectlex.alignment.discovery import infer_titles, is_product_name, name_words, standings, survey_names
from aspectlex.alignment.taught_names import Standing
from aspectlex.text.languages import language_named

ENGLISH, CHINESE = language_named("en"), language_named("zh")


def surveyed(texts, language=ENGLISH, item_ids=None):
    return survey_names(texts, item_ids or [None] * len(texts), language)


def test_a_name_is_found_where_products_are_compared():
    texts = ["It is better than my Zorbex K2, and better than expected."] * 4
    texts += ["Better than the Price"] + ["a low price"] * 9 + ["It was my Christmas present."] * 4
    assert surveyed(texts) == [("Zorbex K2", 4, Standing.RIVAL)]
    assert name_words(surveyed(texts)) == {"zorbex"}


def test_the_items_own_name_the_shop_and_places_are_no_rivals():
    texts = ["I like Ridely a lot, and got it from Shopio."] * 200 + ["Nothing is better than Ridely."] * 3
    texts += ["It is slower than Cabzo.", "I prefer cabzo.", "We like Cabzo."] * 4
    texts += ["The best in Denver.", "Better than Denver has."] * 6
    expected = {"Ridely": Standing.BYSTANDER, "Shopio": Standing.BYSTANDER, "Denver": Standing.BYSTANDER}
    assert standings(surveyed(texts)) == expected | {"Cabzo": Standing.RIVAL}


def test_one_items_own_name_is_a_product_in_the_reviews_of_others():
    texts = ["We like Ridely."] * 200 + ["It is slower than Ridely."] * 4 + ["Hm."] * 300
    item_ids = ["a"] * 200 + ["b"] * 304
    taught = standings(surveyed(texts, item_ids=item_ids))
    assert taught == {"Ridely": Standing.PRODUCT}
    assert infer_titles(texts, item_ids, ENGLISH, Catalogue(taught=taught)) == {"a": "ridely", "b": ""}


def test_chinese_brands_and_models_are_found():
    texts = (
        ["比华为好用", "之前用的是华为，这个比较轻", "不如华为", "华为也行"] * 2
        + ["比mate30轻，mate30重"] * 3
        + ["比以前好"] * 5
    )
    assert {name for name, _, _ in surveyed(texts, CHINESE)} == {"华为", "mate30"}


def test_an_unnamed_item_is_called_what_its_reviews_call_it():
    catalogue = Catalogue([Product("d90", "Nikon D90"), Product("air", "Apple iPad Air")])
    texts = ["The D90 is fine."] * 20 + ["Like an iPad."] * 4 + ["Hm."] * 16 + ["Not an iPad."] * 40
    assert infer_titles(texts, ["x"] * 20 + ["y"] * 20 + ["air"] * 40, ENGLISH, catalogue) == {"x": "90 d", "y": ""}


def test_a_discovered_name_is_no_feature():
    phrases = ["zorbex k2", "zorbex tablet", "zorbex", "zorbex screen", "tablet"]
    assert [is_product_name(phrase, {"zorbex"}, {"tablet"}) for phrase in phrases] == [True, True, True, False, False]
