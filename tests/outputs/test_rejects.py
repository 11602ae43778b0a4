import json

import pytest

from aspectlex.base.settings import InputSettings
from aspectlex.outputs.report.rejects import shown_reject

ROW = json.dumps({"Review Text": "Muy bueno", "email": "ana@example.com", "store": "North"})


def test_the_report_shows_only_mapped_and_kept_columns_and_no_folder():
    reject = {"source": "/home/ana/exports/a.csv:7", "reason": "unsupported language", "row": ROW}
    shown = shown_reject(reject, InputSettings(keep_columns=["store"]))
    assert (shown["source"], json.loads(shown["row"])) == ("a.csv:7", {"Review Text": "Muy bueno", "store": "North"})


@pytest.mark.parametrize("row", ["1,ana@example.com,Good,extra", ROW[:-5], '["ana@example.com"]', None])
def test_a_row_whose_columns_cannot_be_told_is_not_shown(row):
    reject = {"source": "jdbc:sqlserver://db;apikey=a/b", "reason": "malformed", "row": row}
    assert shown_reject(reject, InputSettings()) == {"source": "db", "reason": "malformed", "row": ""}
