import json

import pytest

from aspectlex.base import passwords
from aspectlex.base.passwords import keep_out_of_messages, redacted, split_url, without_passwords

URLS = {
    "jdbc:postgresql://db:5432/shop?user=me&password=qq7&ssl=true": "jdbc:postgresql://db:5432/shop?user=me&password=***&ssl=true",
    "jdbc:x://db/shop?apikey=qq&api_key=qq&AccessKey=qq": "jdbc:x://db/shop?apikey=***&api_key=***&AccessKey=***",
    "jdbc:x://db?pem_private_key=qq/+=&passphrase=qq": "jdbc:x://db?pem_private_key=***&passphrase=***",
    "jdbc:sqlserver://db:1433;user=me;PWD={qq;q}}q=qq};encrypt=true": "jdbc:sqlserver://db:1433;user=me;PWD=***;encrypt=true",
    "jdbc:sqlserver://db;password=qq;qq": "jdbc:sqlserver://db;password=***;***",
    "jdbc:db2://db:50000/shop:user=me;password=qq;": "jdbc:db2://db:50000/shop:user=me;password=***;",
    "jdbc:teradata://db/USER=me,PASSWORD=qq": "jdbc:teradata://db/USER=***",
    "jdbc:mysql://u:qq@qq@db/shop": "jdbc:mysql://u:***@db/shop",
    "jdbc:mysql://u:qq@db/shop?key=qq@qq": "jdbc:mysql://u:***@db/shop?key=***",
    "jdbc:mysql://u:12/qq@db/shop": "jdbc:mysql://u:***@db/shop",
    "jdbc:mysql://u:q?q=q;q@db/shop": "jdbc:mysql://u:***@db/shop",
    "jdbc:oracle:thin:me/qq@qq@db:1521/shop": "jdbc:oracle:thin:me/***@db:1521/shop",
    "s3a://KEY:q/qq@bucket/reviews": "s3a://KEY:***@bucket/reviews",
    "https://qq@host/a.csv?sv=qq&sig=qq": "https://***@host/a.csv?sv=***&sig=***",
}  # fmt: skip


@pytest.mark.parametrize("url", URLS)
def test_only_what_is_known_to_be_safe_is_shown(url):
    assert redacted(url) == URLS[url]
    assert without_passwords(f"cannot read {url}: refused") == f"cannot read {URLS[url]}: refused"
    address, options = split_url(url)
    assert address + "".join(map(str, options)) == url


@pytest.mark.parametrize(
    "location",
    ["hdfs://nn:8020/reviews/category=toys/part-?.json", "abfss://box@account.dfs.example/a", "/data/token=1/a.csv"],
)
def test_a_location_with_no_secret_is_left_whole(location):
    assert redacted(location) == without_passwords(location) == location


def test_settings_keep_their_shape():
    options = {"dbtable": "shop.reviews", "numPartitions": 8, "passphrase": 'q"q', "query": "SELECT f('qq')"}
    tree = {"input": {"columns": {"text": "token"}, "jdbc": options}}
    hidden = options | {"passphrase": "***", "query": "***"}
    assert json.loads(json.dumps(redacted(tree))) == {"input": {"columns": {"text": "token"}, "jdbc": hidden}}


def test_a_braced_password_is_one_value():
    assert [option.value for option in split_url("jdbc:sqlserver://db;password={ab;c}}d};a=%41")[1]] == [
        "ab;c}d",
        "%41",
    ]


def test_a_secret_that_a_driver_quotes_is_hidden(monkeypatch):
    monkeypatch.setattr(passwords, "_secrets_in_use", set())
    keep_out_of_messages("jdbc:x://db?apikey=first%20one&user=reader", {"passphrase": "second"})
    assert without_passwords("reader: first one, second; input.jdbc.key=x") == "reader: ***, ***; input.jdbc.key=***"
