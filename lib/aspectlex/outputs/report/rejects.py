"""Examples of rejected rows. People send the report on, so it shows less of them than the `rejects` table holds."""

import json
from collections import Counter
from itertools import islice

from aspectlex.base.errors import UserError
from aspectlex.base.passwords import redacted
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import mapping_of
from aspectlex.store.runs import Run

_SHOWN_PER_REASON, _ROWS_READ, _LONGEST = 5, 20_000, 300


def _columns_in_use(row: str | None, settings: InputSettings) -> str:
    """Nothing, if the row is malformed or was cut short: then its columns cannot be told apart."""
    try:
        fields = json.loads(row or "")
        names = mapping_of(tuple(fields), settings, "").in_use if isinstance(fields, dict) else []
    except ValueError, RecursionError, UserError:
        return ""
    return json.dumps({name: fields[name] for name in names}, ensure_ascii=False)[:_LONGEST] if names else ""


def shown_reject(reject: dict[str, str], settings: InputSettings) -> dict[str, str]:
    address = redacted(reject["source"]).partition("?")[0].partition(";")[0]
    row = _columns_in_use(reject["row"], settings)
    return {"source": address.rpartition("/")[2], "reason": reject["reason"], "row": row}


def shown_rejects(run: Run, settings: InputSettings) -> list[dict[str, str]]:
    shown, seen = [], Counter[str]()
    rejects = (row for batch in run.batches("rejects", rows=1000) for row in batch.to_pylist())
    for reject in islice(rejects, _ROWS_READ):
        seen[reject["reason"]] += 1
        if seen[reject["reason"]] <= _SHOWN_PER_REASON:
            shown.append(shown_reject(reject, settings))
    return shown
