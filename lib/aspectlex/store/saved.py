"""A lexicon saved on its own: a run with a model and a catalogue, and no reviews."""

import io
from collections.abc import Sequence

import pyarrow as pa

from aspectlex.alignment.catalogue import Product
from aspectlex.applying.model import Model, to_parquet
from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute, explained, file_system
from aspectlex.base.passwords import redacted
from aspectlex.base.schemas import PRODUCTS
from aspectlex.base.settings import Settings
from aspectlex.store.layout import MANIFEST, MODEL
from aspectlex.store.state import RunState

_NAME, _CATALOGUE = "saved", "products/part-00000.parquet"


def product_table(products: Sequence[Product]) -> pa.Table:
    return pa.Table.from_pylist([product._asdict() for product in products], PRODUCTS)


def save_lexicon(location: str, model: Model, settings: Settings, products: Sequence[Product]) -> None:
    state = RunState(run=_NAME, settings=redacted(settings.model_dump()), files={"products": [f"{_NAME}/{_CATALOGUE}"]})
    contents = {f"{MODEL}/{name}": content for name, content in model.to_files().items()}
    contents |= {_CATALOGUE: to_parquet(product_table(products)), MANIFEST: state.to_bytes()}
    folder = absolute(location)
    with explained(f"cannot write to {location}"):
        if (files := file_system(folder)).children(folder):
            raise UserError(f"{location} is not empty")
        for name, content in contents.items():
            files.write(f"{folder}/{name}", io.BytesIO(content))
