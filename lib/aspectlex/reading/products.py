"""Catalogues: from a file of ids, names, aliases and parents, or from the reviews' own columns."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pyarrow as pa

from aspectlex.alignment.catalogue import Product
from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import named_fields
from aspectlex.reading.files import file_records
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.names import RARER_NAMES, USUAL_NAMES, is_named
from aspectlex.reading.records import Record
from aspectlex.reading.values import as_key, as_text, is_missing

ITEM_COLUMNS = ["item_id", "item_name", "parent_id"]
_NAMES = {
    "id": (["id", "itemid", "asin", "productid", "编号"], "item_id"),
    "name": (["name", "producttitle", "title", "名称"], "item_name"),
    "parent": (["parent", "parentasin", "parent(?:product|item)?(?:id|sku)?|family(?:id)?"], "parent_id"),
    "aliases": (["aliases", "alias|(?:other|alternate|alternative|nick)names?|synonyms|别名"], ""),
}


def _column(field: str, names: Sequence[str]) -> list[str]:
    """A catalogue's own names for the field, then those that reviews use."""
    own, of_reviews = _NAMES[field]
    patterns = [*map(re.compile, own), *USUAL_NAMES.get(of_reviews, []), *RARER_NAMES.get(of_reviews, [])]
    return [name for pattern in patterns for name in names if is_named(pattern, name)]


@lru_cache(maxsize=100)
def _columns(names: tuple[str, ...]) -> dict[str, list[str]]:
    return {field: _column(field, names) for field in _NAMES}


def _product(record: Record) -> Product:
    if (fields := record.fields) is None:
        raise UserError(f"{record.source}: malformed product: {record.cause}: {record.raw[:200]}")
    given = {
        field: next((fields[name] for name in columns if not is_missing(fields[name])), None)
        for field, columns in _columns(tuple(fields)).items()
    }
    name, listed = as_key(given["name"]), given["aliases"]
    if (product_id := as_key(given["id"]) or name) is None:
        raise UserError(f"{record.source}: a product needs an `id` or a `name`, and this has {', '.join(fields)}")
    aliases = map(as_key, listed if isinstance(listed, list) else (as_text(listed) or "").split("|"))
    return Product(product_id, name, tuple(filter(None, aliases)), as_key(given["parent"]))


def products_from(records: Iterable[Record]) -> list[Product]:
    return sorted(map(_product, records), key=lambda product: (product.id, product.name or ""))


def read_products(location: str | None, settings: InputSettings) -> list[Product]:
    return products_from(file_records([location], InputSettings(encoding=settings.encoding))) if location else []


def reviewed_products(items: pa.Table) -> list[Product]:
    """From the `ITEM_COLUMNS` of used reviews. Where an item's rows differ, the first name in order stands."""
    rows = items.group_by("item_id").aggregate([("item_name", "min"), ("parent_id", "min")]).sort_by("item_id")
    return [
        Product(row["item_id"], row["item_name_min"], (), row["parent_id_min"])
        for row in rows.to_pylist()
        if row["item_name_min"] or row["parent_id_min"]
    ]


def products_named_by(reviews: LocalReviews) -> list[Product]:
    """The `reviewed_products` of a source. It costs a pass, if there is a column of names or of parents."""
    if not {"item_name", "parent_id"} & named_fields(reviews.plan.names, reviews.settings).keys():
        return []
    usable = (pa.table(batch.filter(batch["reason"].is_null())) for batch in reviews)
    return reviewed_products(pa.concat_tables(rows.group_by(ITEM_COLUMNS).aggregate([]) for rows in usable))
