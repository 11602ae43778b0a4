"""The same three model-written reviews, saved in every way that is meant to give the same rows."""

import csv
import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import orc

from aspectlex.base.errors import UserError
from aspectlex.base.settings import load_settings
from aspectlex.reading import records, values
from aspectlex.reading.columns import mapping_of
from aspectlex.reading.local import LocalReviews
from aspectlex.text.detection import language_of
from aspectlex.text.parsing import with_parse_columns

ROWS = [
    {
        "review_id": "007",
        "text": 'The "lid" is great, really;\nthe café’s is not.',
        "rating": "4.5",
        "date": "2024-03-25",
    },
    {"review_id": "008", "text": "The cord is short | too short.", "rating": "2", "date": "2024-01-02"},
    {"review_id": "009", "text": "It broke – twice.", "rating": "1", "date": "2023-12-31"},
]
CHINESE = [
    row | {"text": text}
    for row, text in zip(ROWS, ["质量很好，物流很快。", "价格太高了", "屏幕非常清晰\n很满意"], strict=True)
]


def read(path, content=None, *settings):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    reviews = LocalReviews.of_files([str(path)], load_settings(None, settings).input)
    return [row for batch in reviews for row in batch.to_pylist()]


def plain(rows):
    return [(r["review_id"], r["text"], float(r["rating"]), str(r["date"])) for r in rows]


def as_csv(rows, header=None, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header or rows[0].keys(), *(row.values() for row in rows)])
    return text.getvalue()


def as_lines(rows, write=lambda row: json.dumps(row, ensure_ascii=False), end="\n"):
    return "".join(write(row) + end for row in rows)


def as_workbook(*sheets):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = workbook.create_sheet() if number else workbook.active
        for row in rows:
            sheet.append(row)
            sheet.cell(sheet.max_row, 1).number_format = "000"
    workbook.save(content)
    return content.getvalue()


def as_table(write):
    write(pa.Table.from_pylist(ROWS), sink := pa.BufferOutputStream())
    return bytes(sink.getvalue())


TYPED = [[int(r["review_id"]), r["text"], float(r["rating"]), datetime.fromisoformat(r["date"])] for r in ROWS]
SAVED = {
    "clean.csv": as_csv(ROWS),
    "semicolons.csv": "sep=;\r\n" + as_csv(ROWS, delimiter=";").replace("4.5", "4,5"),
    "pipes.csv": as_csv(ROWS, delimiter="|", lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titled.csv": "\ufeffReviews, March\n\nExported by the shop,,,\n" + as_csv(ROWS) + ",,,\n\n",
    "named.CSV": as_csv(ROWS, [" Review ID", "reviewText", "Stars", "Review_Date"]),
    "windows.csv": as_csv(ROWS).encode("cp1252"),
    "unicode text.txt": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "packed.tsv.gz": gzip.compress(as_csv(ROWS, delimiter="\t").encode()),
    "评论 1.jsonl": "\ufeff" + as_lines(ROWS, end="\r\n\r\n"),
    "powershell.jsonl": as_lines(ROWS).encode("utf-16"),
    "windows.json": as_lines(ROWS, end="\r").encode("cp1252"),
    "literals.json": as_lines(ROWS, repr),
    "array.json": json.dumps(ROWS),
    "indented.json.gz": gzip.compress(json.dumps(ROWS, indent=2).encode()),
    "wrapped.json": json.dumps({"count": 3, "reviews": ROWS}),
    "objects.json": as_lines(ROWS, lambda row: json.dumps(row, indent=1)),
    "part-00000": as_lines(ROWS),
    "table.parquet": as_table(pq.write_table),
    "000000_0": as_table(orc.write_table),
    "text.xlsx": as_workbook([list(ROWS[0]), *(list(row.values()) for row in ROWS)]),
    "typed.xlsx": as_workbook([["Notes"], ["none"]], [["March reviews"], [], list(ROWS[0]), TYPED[0], [], *TYPED[1:]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    assert plain(read(tmp_path / name, SAVED[name])) == plain(ROWS)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_chinese_headers_and_encodings(tmp_path, encoding):
    content = as_csv(CHINESE, ["评论ID", "评论内容", "评分", "评论时间"]).encode(encoding)
    assert plain(read(tmp_path / "a.csv", content)) == plain(CHINESE)


def test_plain_text_and_sentires_files(tmp_path):
    assert [r["text"] for r in read(tmp_path / "a.txt", "Good, very good.\r\n\r\nBad\n")] == ["Good, very good.", "Bad"]
    rows = read(tmp_path / "a.raw", "<DOC>\nA title\nGood.\n</DOC>\nstray\n<DOC>\n\nBad.\n</DOC>\n<DOC>\ncut")
    assert [(r["title"], r["text"], r["reason"]) for r in rows] == [
        ("A title", "Good.", None), (None, None, "malformed"), (None, "Bad.", None), (None, None, "malformed"),
    ]  # fmt: skip


def test_a_literal_is_never_run(tmp_path):
    rows = read(tmp_path / "a.json", f"{{'text': open({str(tmp_path / 'ran')!r}, 'w')}}\n" + as_lines(ROWS))
    assert (rows[0]["reason"], (tmp_path / "ran").exists()) == ("malformed", False)


def test_partition_folders_become_columns_and_keep_their_zeros(tmp_path):
    (folder := tmp_path / "item_id=007" / "date=2024-01-02").mkdir(parents=True)
    (folder / "a.txt").write_text("Good")
    assert [(row["item_id"], row["date"]) for row in read(tmp_path / "item_*")] == [("007", date(2024, 1, 2))]


def test_writers_that_quote_nothing(tmp_path):
    tsv = 'id\treview_body\tstars\n1\t"Great\t5\n2\tBad\t1\n3\tA fine toy"\t4\n4\t"So" good\t5\n'
    assert [row["text"] for row in read(tmp_path / "a.tsv", tsv)] == ['"Great', "Bad", 'A fine toy"', '"So" good']
    loose = 'scoreDetails,comment,pics\n{"a": "5", "b": "4"},Good,["x", "y"]\n'
    loose += '{"a": "1"},Bad,[]\n{"a": "5"},Good, really,[]\n'
    rows = read(tmp_path / "a.csv", loose)
    assert [(r["text"], r["sub_ratings"]) for r in rows] == [
        ("Good", [("a", 5), ("b", 4)]),
        ("Bad", [("a", 1)]),
        (None, None),
    ]


def test_a_stray_quote_costs_one_row(tmp_path):
    rows = read(tmp_path / "a.csv", 'id,text\n1,"Good\n2,Bad\n3,"Fine, really"\n')
    assert [(row["text"], row["source_line"]) for row in rows] == [(None, 2), ("Bad", 3), ("Fine, really", 4)]


@pytest.mark.parametrize("rows", [ROWS, CHINESE], ids=["English", "Chinese"])
@pytest.mark.parametrize(("name", "write"), [("a.csv", as_csv), ("a.jsonl", as_lines)])
def test_invalid_bytes_need_the_setting_and_are_then_counted(tmp_path, rows, name, write):
    content = write([rows[0], rows[1] | {"text": "Good @@"}]).encode().replace(b"@@", b"\xe4\xb8")
    with pytest.raises(UserError, match=r"input\.encoding"):
        read(tmp_path / name, content)
    found = read(tmp_path / name, content, "input.encoding=utf-8")
    assert [(r["text"], r["unread"]) for r in found] == [(rows[0]["text"], None), ("Good \ufffd", "invalid_bytes")]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("reviewerID asin reviewerName reviewText overall summary unixReviewTime reviewTime",
         "reviewText summary - asin reviewerID overall unixReviewTime"),
        ("customer_id review_id product_id product_title star_rating review_headline review_body review_date",
         "review_body review_headline review_id product_id customer_id star_rating review_date"),
        ("review_id user_id business_id stars useful text date", "text - review_id business_id user_id stars date"),
        ("Id ProductId UserId ProfileName Score Time Summary Text", "Text Summary Id ProductId UserId Score Time"),
        ("id name reviews.date reviews.rating reviews.text reviews.title",
         "reviews.text reviews.title - id - reviews.rating reviews.date"),
        ("商品ID 用户ID 会员级别 点赞数 评分 评价时间 评价内容", "评价内容 - - 商品ID 用户ID 评分 评价时间"),
    ],
)  # fmt: skip
def test_usual_column_names(names, expected):
    columns = mapping_of(tuple(names.split()), load_settings().input, "").columns
    fields = ("text", "title", "review_id", "item_id", "user_id", "rating", "date")
    assert [columns.get(field, "-") for field in fields] == expected.split()


def test_the_text_column_can_be_chosen(tmp_path):
    with pytest.raises(UserError, match="'text' or 'text'"):
        read(tmp_path / "a.csv", "text,text\nGood,Bad")
    assert read(tmp_path / "a.csv", "text,content\nGood,Bad", "input.columns.text=content")[0]["text"] == "Bad"


@pytest.mark.parametrize(
    ("written", "stars"),
    [
        ("5.0 out of 5 stars", 5), ("4,5", 4.5), ("50", 5), ("35", 3.5), ("4/5", 4), ("8/10", 4), ("★★★☆☆", 3),
        ("4星", 4), ("五星", 5), ("Three Stars", 3), ("４", 4), (" 2 stars ", 2), ("4,0 von 5 Sternen", 4),
        ("4.50E+00", 4.5),
        ("n/a", None), ("7", None), ("-1", None), ("2024-01-01", None), (True, None), ("inf", None), ([5], None),
    ],
)  # fmt: skip
def test_ratings(tmp_path, written, stars):
    [row] = read(tmp_path / "a.jsonl", json.dumps({"text": "Good", "rating": written}))
    assert (row["rating"], row["unread"], row["reason"]) == (stars, None if stars else "rating", None)


@pytest.mark.parametrize(
    ("written", "stars"),
    [([50, 45, 10, 5, 50, 50], [5, 4.5, 1, 0.5, 5, 5]), ([10, 8, 4] * 5, [5, 4, 2] * 5),
     ([100, 80, 20] * 4, [5, 4, 1] * 4),
     (["50", "4,5", "5", "10"], [5, 4.5, 5, None])],
)  # fmt: skip
def test_a_file_shows_its_rating_scale(tmp_path, written, stars):
    rows = read(tmp_path / "a.jsonl", as_lines({"text": "Good", "rating": rating} for rating in written))
    assert [row["rating"] for row in rows] == stars


@pytest.mark.parametrize(
    "written",
    ["2024-03-25", "2024/3/25 16:13", "2024年3月25日", "2024.03.25", "20240325", "2024-03-25T23:30:00-08:00",
     "03 25, 2024",
     "25/03/2024", "3/25/24 4:13 PM", "25.03.2024", "March 25, 2024", "25 Mar 2024", "25-Mar-24", "Mar. 25th, 2024",
     "Reviewed in India on 25 March 2024", "Mon, 25 Mar 2024 10:00:00 GMT", "Mon Mar 25 10:00:00 UTC 2024",
     1711360800, "1711360800000", 1711360800.5, 1711360800 * 10**9, 45376],
)  # fmt: skip
def test_dates(written):
    assert values.read_date(written) == date(2024, 3, 25)


def test_an_ambiguous_date_is_never_guessed(tmp_path):
    def dates(*written, settings=()):
        rows = read(tmp_path / "a.csv", "text,date\n" + "".join(f"Good,{day}\n" for day in written), *settings)
        return [str(row["date"] or row["unread"]) for row in rows]

    assert dates("01/02/2024", "soon", "2024-13-45", "7") == ["date"] * 4
    assert dates("01/02/2024", "13/02/2024") == ["2024-02-01", "2024-02-13"]
    assert dates("01/02/2024", "01/13/2024") == ["2024-01-02", "2024-01-13"]
    assert dates("01/02/2024", settings=["input.day_first=true"]) == ["2024-02-01"]


def test_derived_ids_do_not_depend_on_the_file_and_rounded_ids_are_not_used(tmp_path):
    first = read(tmp_path / "a.csv", "id,text\n1.11111E+11,Good\n1.11111E+11,Bad\n")
    second = read(tmp_path / "b.txt", "New\nBad\nGood")
    assert [row["review_id"] for row in first] == [row["review_id"] for row in second[:0:-1]]
    assert {row["unread"] for row in first} == {"review_id"}


@pytest.mark.parametrize(
    "text",
    ["Muy bueno", "No funciona", "No me gustó", "Me encanta", "Perfecto", "Llegó roto", "¡Fenomenal!", "Mala calidad",
     "Five Stars\nTal como esperaba, precio justo", "とても良いです", "Отличный товар",
     "Application très pratique", "Je ne peux plus me connecter", "Leider stürzt die App ab"],
)  # fmt: skip
def test_other_languages_are_not_english(text):
    assert language_of(text) == "other"


@pytest.mark.parametrize(
    "text",
    [
        "No",
        "Superb",
        "Pollo con mole was great",
        "Best café in LA",
        "The jalapeño is hot",
        "Non responsive screen",
        "Terrible Las Vegas buffet",
        "Brilliant",
        "dont buy",
        "Excelent servise",
    ],
)
def test_short_english_is_english(text):
    assert language_of(text) == "en"


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12),
    st.lists,
    max_leaves=3,
)


@settings(deadline=None)
@given(
    st.lists(
        st.fixed_dictionaries(dict.fromkeys(["text", "title", "id", "rating", "date", "sub_ratings", "asin"], _VALUES)),
        max_size=4,
    )
)
def test_no_value_fails_a_task(rows):
    given_records = [records.Record("a", number, row) for number, row in enumerate(rows)]
    reviews = LocalReviews(lambda: given_records, load_settings().input)
    assert sum(len(with_parse_columns(batch)) for batch in reviews) == reviews.account.counts()["rows"] == len(rows)


def _write_bomb(path):
    """Each unpacks to 1.1 GB."""
    block = b"a" * (1 << 20)
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(b"[{" * ("array" in path.name)) + gzip.compress(block) * 1100)
        return
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sheet1.xml", "w") as sheet,
    ):
        for _ in range(1100):
            sheet.write(block)


@pytest.mark.parametrize("name", ["line.jsonl.gz", "array.json.gz", "book.xlsx"])
def test_a_file_past_the_limits_is_refused_within_a_memory_cap(tmp_path, name):
    _write_bomb(tmp_path / name)
    result = subprocess.run(
        [
            sys.executable,
            "-c",
            "import sys; from aspectlex.reading.files import file_records; list(file_records(sys.argv[1:]))",
            tmp_path / name,
        ],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (900 << 20, 900 << 20)),
        env={"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "over the limit of 1 GB" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (json.dumps({"text": "a" * records.LONGEST_LINE}), "too long"),
        (json.dumps({"text": "a " * 100_001}), "too long"),
        ('{"text": "Good", "x": ' + "[" * 101 + "]" * 101 + "}", "malformed"),
        ('{"text": "Good", "x": ' + "[" * 100_000, "malformed"),
        ("{'text': 'Good', 'x': " + "[" * 100_000 + "]" * 100_000 + "}", "malformed"),
        ('{"text": "Good", "x": ' + "[" * 90 + "]" * 90 + "}", None),
    ],
    ids=["line", "review", "nesting", "endless nesting", "literal nesting", "within"],
)
def test_a_row_past_the_limits_costs_only_itself(tmp_path, line, reason):
    rows = read(tmp_path / "a.jsonl", as_lines(ROWS[:1]) + line + "\n" + as_lines(ROWS[1:]))
    assert [row["reason"] for row in rows] == [None, reason, None, None]
