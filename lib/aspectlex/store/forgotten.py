"""Who and what a store has been told to forget. It keeps only the SHA-256 of each id.

OUT/forgotten/000001.json    one request
OUT/forgotten/unfinished     there from before a request is recorded until every run is rid of it
"""

import io
import re
from collections.abc import Iterable
from hashlib import sha256

from pydantic import BaseModel, ValidationError

from aspectlex.base.errors import UserError
from aspectlex.base.locations import read_bytes
from aspectlex.store.folder import Store
from aspectlex.store.layout import FORGOTTEN

_REQUEST = re.compile(r"\d{6,}\.json")
_UNFINISHED = "unfinished"


def hashed(ids: Iterable[str]) -> frozenset[str]:
    return frozenset(sha256(one.encode()).hexdigest() for one in ids)


class Forgotten(BaseModel, frozen=True):
    users: frozenset[str] = frozenset()
    reviews: frozenset[str] = frozenset()
    users_reviews: frozenset[str] = frozenset()
    """The ids that the users' reviews had. They match only a row with no user, since exports may reuse an id."""

    def __bool__(self) -> bool:
        return bool(self.users or self.reviews)

    def __or__(self, other: Forgotten) -> Forgotten:
        return Forgotten(**{name: ids | getattr(other, name) for name, ids in self})


class Requests:
    def __init__(self, store: Store) -> None:
        self._store, self._folder = store, f"{store.out}/{FORGOTTEN}"

    def _names(self) -> list[str]:
        return [entry.name for entry in self._store.files.children(self._folder)]

    def all(self) -> Forgotten:
        found = Forgotten()
        for name in filter(_REQUEST.fullmatch, self._names()):
            try:
                found |= Forgotten.model_validate_json(read_bytes(f"{self._folder}/{name}"))
            except ValidationError as error:
                raise UserError(
                    f"{self._folder}/{name} is damaged, so those whom it names could come back: "
                    "restore it, or delete it and give their ids to `aspectlex forget` again"
                ) from error
        return found

    def add(self, request: Forgotten) -> None:
        known = self.all()
        if known | request != known:
            numbers = (int(name.removesuffix(".json")) for name in self._names() if _REQUEST.fullmatch(name))
            location = f"{self._folder}/{max(numbers, default=0) + 1:06d}.json"
            self._store.write_whole(self._folder, location, request.model_dump_json().encode())

    @property
    def is_unfinished(self) -> bool:
        return _UNFINISHED in self._names()

    def begin(self) -> None:
        self._store.files.write(f"{self._folder}/{_UNFINISHED}", io.BytesIO())

    def finish(self) -> None:
        self._store.files.delete(f"{self._folder}/{_UNFINISHED}")
