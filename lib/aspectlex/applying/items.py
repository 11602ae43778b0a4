"""The product under which a review is counted: its item, or the item's parent."""

from collections.abc import Sequence

import pyarrow as pa

from aspectlex.alignment.catalogue import Catalogue, Product

ITEMS = pa.schema({"item_id": pa.string(), "product_id": pa.string(), "product": pa.string()})


def item_table(products: Sequence[Product], catalogue: Catalogue | None = None) -> pa.Table:
    """A row for each item and parent that the catalogue knows. Any other item is its own product, with no name."""
    catalogue = catalogue or Catalogue(products)
    ids = sorted({name for product in products for name in (product.id, product.parent) if name})
    found = list(map(catalogue.item, ids))
    return pa.table([ids, [item.id for item in found], [item.name for item in found]], schema=ITEMS)
