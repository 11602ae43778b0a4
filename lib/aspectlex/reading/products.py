"""Catalogue files: an id, a name, and perhaps aliases and a parent."""

from collections.abc import Iterable

from aspectlex.alignment.catalogue import Product
from aspectlex.errors import UserError
from aspectlex.reading.files import Record
from aspectlex.reading.reviews import as_text, by_plain_name


def products_from(records: Iterable[Record]) -> list[Product]:
    products = []
    for source, fields, raw in records:
        if fields is None:
            raise UserError(f"{source}: malformed product: {raw[:200]}")
        given = by_plain_name(fields)
        name = as_text(given.get("name") or given.get("product_title") or given.get("title"))
        product_id = as_text(given.get("id")) or as_text(given.get("item_id")) or name
        if product_id is None:
            raise UserError(f"{source}: a product needs an `id` or a `name`, and this has {', '.join(fields)}")
        listed = given.get("aliases")
        aliases = map(as_text, listed) if isinstance(listed, list) else (as_text(listed) or "").split("|")
        parent = as_text(given.get("parent") or given.get("parent_asin"))
        products.append(Product(product_id, name, tuple(a.strip() for a in aliases if a and a.strip()), parent))
    return sorted(products, key=lambda product: (product.id, product.name or ""))
