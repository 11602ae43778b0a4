import pytest

from aspectlex.base.settings import InputSettings
from aspectlex.reading.plan import Plan
from aspectlex.reading.records import Record
from aspectlex.reading.reviews import review_batches


def reason_of(fields, appends=True, **record):
    [batch] = review_batches([Record("night", 1, fields, **record)], InputSettings(), Plan(appends=appends))
    return batch["reason"][0].as_py()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"id": "1"}, "deletion"),
        ({"id": "1", "date": "2025-01-02", "text": None, "rating": None}, "deletion"),
        ({"id": "1", "text": "", "rating": 4}, "deletion"),
        ({"id": "1", "rating": 4}, "no text column"),
        ({"id": "1", "text": None, "rating": 4}, "empty"),
        ({"id": "1", "txt": "Good"}, "no text column"),
        ({"id": "1", "text": "Отличный товар"}, "unsupported language"),
        ({"id": "1", "text": "", "title": "Good"}, None),
        ({"text": ""}, "empty"),
    ],
)
def test_only_a_bare_id_or_an_empty_string_deletes(fields, reason):
    assert reason_of(fields) == reason


def test_a_partition_folder_does_not_stop_a_deletion_and_only_a_night_deletes():
    assert reason_of({"id": "1", "night": "7"}, from_folders=("night",)) == "deletion"
    assert reason_of({"id": "1", "text": ""}, appends=False) == "empty"
