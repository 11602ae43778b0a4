import pytest

from aspectlex import api, cli
from aspectlex.applying.model import Model
from aspectlex.base.settings import load_settings
from aspectlex.ml import AspectLexiconModel
from conftest import write_lines

ROWS = [
    {"text": "The lid is great.", "item_id": "k", "product_title": "Acme K2 Kettle"},
    {"text": "The lid is terrible.", "item_id": "t", "product_title": "Borel T9 Teapot"},
]


def test_a_row_names_its_item_as_a_files_row_does(tmp_path):
    lexicon = api.Lexicon(Model(), load_settings())
    from_file = list(lexicon.annotate_files(write_lines(tmp_path / "a.jsonl", ROWS)))
    assert [row["mentions"][0]["object"] for row in from_file] == ["Acme K2 Kettle", "Borel T9 Teapot"]
    assert list(map(lexicon.annotate, ROWS)) == list(lexicon.annotate_many(iter(ROWS))) == from_file
    assert lexicon.annotate({"text": "The lid is great.", "item_id": "k"})["mentions"][0]["object"] is None


def test_a_domain_with_no_pairs_is_annotated_and_saved(tmp_path):
    model = Model().with_lexicons([("en", "kettles"), ("en", "teapots")])
    api.Lexicon(model, load_settings(None, ["input.domain_column=kind"])).save(tmp_path / "saved")
    lexicon = api.load(tmp_path / "saved")
    assert lexicon.domains == ["kettles", "teapots"]
    assert lexicon.annotate(ROWS[1] | {"kind": "teapots"})["mentions"][0]["polarity"] == "negative"


@pytest.mark.parametrize(
    "arguments", ["annotate a.csv --lexicon out --to b --dom x", "evaluate alignment a.jsonl --spl dev"]
)
def test_a_shortened_option_is_refused(arguments, capsys):
    with pytest.raises(SystemExit):
        cli.parsed_arguments(arguments.split())
    assert f"unrecognized arguments: {arguments.split()[-2]}" in capsys.readouterr().err


def test_the_ml_model_names_items_from_all_the_rows(spark):
    model = AspectLexiconModel()
    model.lexicon = api.Lexicon(Model(), load_settings())
    frame = spark.createDataFrame([{"text": row["text"], "product_title": row["product_title"]} for row in ROWS])
    found = model.transform(frame).selectExpr("product_title", "aspects.mentions[0].object").collect()
    assert sorted(map(tuple, found)) == [(row["product_title"],) * 2 for row in ROWS]
