"""Catalogues: from a file of ids, names, aliases and parents, or from the reviews' own columns."""

from collections.abc import Iterable

import pyarrow as pa

from aspectlex.alignment.catalogue import Product
from aspectlex.base.errors import UserError
from aspectlex.base.settings import InputSettings
from aspectlex.reading.columns import plain_name
from aspectlex.reading.files import file_records
from aspectlex.reading.records import Record
from aspectlex.reading.values import as_text

ITEM_COLUMNS = ["item_id", "item_name", "parent_id"]


def products_from(records: Iterable[Record]) -> list[Product]:
    products = []
    for record in records:
        if record.fields is None:
            raise UserError(f"{record.source}: malformed product: {record.cause}: {record.raw[:200]}")
        given = {plain_name(name): value for name, value in record.fields.items()}
        name = as_text(given.get("name") or given.get("producttitle") or given.get("title"))
        product_id = next(
            filter(None, (as_text(given.get(key)) for key in ("id", "itemid", "asin", "productid"))), name
        )
        if product_id is None:
            raise UserError(
                f"{record.source}: a product needs an `id` or a `name`, and this has {', '.join(record.fields)}"
            )
        listed = given.get("aliases")
        aliases = map(as_text, listed) if isinstance(listed, list) else (as_text(listed) or "").split("|")
        parent = as_text(given.get("parent") or given.get("parentasin"))
        products.append(Product(product_id, name, tuple(a.strip() for a in aliases if a and a.strip()), parent))
    return sorted(products, key=lambda product: (product.id, product.name or ""))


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
