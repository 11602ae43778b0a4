"""Model-written files in the shapes of real exports."""

import json
from datetime import date

import pytest

from aspectlex.base.errors import UserError
from aspectlex.base.settings import load_settings
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import read_products

LONG = "The seat would not recline and the meal came cold after a very long wait"
OTHER = "Our bags came out first and the crew found us a quiet row near the back"


def reviews_of(tmp_path, content, *settings, name="a.csv"):
    (tmp_path / name).write_text(content)
    return LocalReviews.of_files([str(tmp_path / name)], load_settings(None, settings).input)


def read(*arguments, **options):
    return [row for batch in reviews_of(*arguments, **options) for row in batch.to_pylist()]


@pytest.mark.parametrize(
    ("content", "mapping"),
    [
        ("Disliked,Liked,Property\nNoise,Pool,Dune Inn", "text ← Liked (pros) + Disliked (cons), item_name ← Property"),
        ("Employer,Review Summary,Pros,Cons,Date Posted\nAcme,Fine,Pay,Hours,2024-05-01",
         "text ← Pros (pros) + Cons (cons), title ← Review Summary, item_name ← Employer, date ← Date Posted"),
        ("车型,优点,缺点,油耗评价,综合评分\n乙牌,外观,油耗,市区开有点费油,4",
         "text ← 优点 (pros) + 缺点 (cons) + 油耗评价, item_name ← 车型, rating ← 综合评分"),
        (f"What did you like most?,What could we improve?,Any other comments?\n{OTHER},{LONG},we will be back soon",
         "text ← What did you like most? (pros) + What could we improve? (cons) + Any other comments?"),
        (f"Review,Full Review\nnever again,{LONG}", "text ← Full Review, title ← Review"),
        (f"Review,Story\nnever again,{LONG}", "text ← Story, title ← Review"),
        (f"Review,Review Text\nnever again,{LONG}", "text ← Review Text, title ← Review"),
        (f"narrative,Developer Response,App Name\n{LONG},{OTHER},Jot",
         "text ← narrative, item_name ← App Name; left out: Developer Response"),
        (f"review,response\ntoo slow,{OTHER}", "text ← review; left out: response"),
        (f"text,notes\n{LONG},{OTHER}", "text; left out: notes"),
        (f"review,review_translated\n{LONG},{OTHER}", "text ← review; left out: review_translated"),
        (f"verified_reviews,feedback\n{LONG},0", "text ← verified_reviews"),
        (f"content,comments,likes,dislikes\n{LONG},12,3,1", "text ← content"),
        (f"text,product_id,company\n{LONG},B1,Acme", "text, item_id ← product_id"),
        ("blurb,said\n" + "".join(f"A lamp for any desk in the house,it broke on day {n} of use\n" for n in range(9)),
         "text ← said; left out: blurb"),
    ],
)  # fmt: skip
def test_columns_are_told_by_name_and_then_by_content(tmp_path, content, mapping):
    assert {row["mapping"] for row in read(tmp_path, content)} == {mapping}


def test_prose_that_is_left_out_is_named_and_can_be_asked_for(tmp_path):
    content = f"text,notes\n{LONG},{OTHER}"
    list(reviews := reviews_of(tmp_path, content))
    assert "input.columns.text" in "".join(reviews.account.lines())
    [row] = read(tmp_path, content, 'input.columns.text=["text", "notes"]')
    assert row["text"] == f"{OTHER}\n{LONG}"
    [row] = read(tmp_path, content, "input.columns.cons=notes")
    assert json.loads(row["_parts"]) == [["text", 0, len(LONG)], ["notes", -1, len(OTHER)]]


def test_two_equally_good_texts_are_refused_by_name(tmp_path):
    with pytest.raises(UserError, match=r"'review' or 'comment'.*input\.columns\.text"):
        read(tmp_path, f"review,comment\n{LONG},{OTHER}")


def test_a_row_of_placeholders_is_no_review(tmp_path):
    rows = read(tmp_path, "pros,cons\nN/A,None\nPay,None\n,\n暂无,无\n")
    assert [row["reason"] for row in rows] == ["placeholder", None, "placeholder"]


@pytest.mark.parametrize(
    "written", ["2024年10月", "2024-10", "October 2024", "Date of stay: Oct 2024", "发布于2024-10-01"]
)
def test_a_month_or_a_labelled_date(tmp_path, written):
    assert read(tmp_path, f"text,date\nGood,{written}")[0]["date"] == date(2024, 10, 1)


def test_kept_columns_match_loosely_and_must_exist(tmp_path):
    content = "text,Room Type\nGood,Twin"
    for spelling in ("room_type", "Room Type", "room-type"):
        assert read(tmp_path, content, f'input.keep_columns=["{spelling}"]')[0]["room_type"] == "Twin"
    with pytest.raises(UserError, match="no column 'room_typo': did you mean 'Room Type'"):
        read(tmp_path, content, 'input.keep_columns=["room_typo"]')


@pytest.mark.parametrize(
    "header", ["id,name,parent,aliases", "SKU, Item Name, Parent ID, Alias", "商品ID,商品名称,parent_asin,别名"]
)
def test_a_catalogues_headers_match_loosely(tmp_path, header):
    (tmp_path / "p.csv").write_text(f"{header}\nB7, Orla Mini, P3,Orla|OM\n")
    assert read_products(str(tmp_path / "p.csv"), load_settings().input) == [("B7", "Orla Mini", ("Orla", "OM"), "P3")]
