"""What is known of a run. A draft commits it after each step, and the last one is the run's manifest."""

import json
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from aspectlex.base.conventions import Conventions
from aspectlex.base.cuts import Cuts
from aspectlex.base.errors import Damaged, UserError
from aspectlex.base.schemas import FORMAT_VERSION, LexiconKey


class _Record(BaseModel):
    """Every field that is added later needs a default, which is what earlier releases' runs get."""

    model_config = ConfigDict(frozen=True)

    def __replace__(self, **changes: Any) -> Self:
        if unknown := changes.keys() - type(self).model_fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        return self.model_copy(update=changes)

    def known(self) -> dict[str, Any]:
        """The fields that have been set, as JSON has them."""
        return self.model_dump(mode="json", exclude_unset=True)


class Counts(_Record):
    # Of tonight's input.
    rows: int = 0
    reviews: int = 0
    rejects: dict[str, int] = {}
    unread_values: dict[str, int] = {}
    parsed: int = 0
    # What an appended night did to the stored reviews.
    added: int = 0
    replaced: int = 0
    deleted: int = 0
    # Of the whole run.
    corpus: int = 0
    copies: int = 0
    mentions: int = 0
    mentions_with_no_topic: int = 0


class LexiconState(_Record):
    language: str
    domain: str
    reviews: int
    pairs: dict[str, int] = {}
    """By polarity."""
    solver: dict[str, Any] | None = None
    topics: int = 0

    @property
    def key(self) -> LexiconKey:
        return self.language, self.domain


class TopicChange(_Record):
    language: str
    domain: str
    topic: str
    change: str


class RunState(_Record):
    format_version: int = FORMAT_VERSION
    aspectlex_version: str = ""
    run: str
    previous_run: str | None = None
    is_finished: bool = False
    stages: list[str] = []
    """Those that are done."""
    commit: int = 0

    # What was asked for.
    inputs: list[str] = []
    settings: dict[str, dict[str, Any]] = {}
    """As the release that wrote the run knew them, without passwords."""
    read_under: str = ""
    """The fingerprint of the settings that all stages must share."""
    sources: list[str] = []
    """Every file or folder that was named, as an absolute location."""
    input_stamps: list[str] = []
    """Of the files that made the corpus: the last whole input's, and each appended night's."""
    overrides: dict[str, Any] | None = None
    """As given, tonight or earlier. The first release kept them only in the model."""
    appended: bool = False
    frozen_from: str | None = None
    pinned: str | None = None
    """The run's folder that `--lexicon` named, if it named one run and not an output folder."""
    database: str | None = None
    given_products: int | None = None
    """How many rows of `products` are the user's catalogue. The first release did not say."""

    # What was found.
    counts: Counts = Counts()
    columns: dict[str, int] = {}
    conventions: Conventions | None = None
    unmatched_overrides: list[str] = []
    names_products: bool = False
    lexicons: list[LexiconState] = []
    topic_changes: list[TopicChange] = []
    """Since the run before."""
    cuts: Cuts = Cuts()
    seconds: dict[str, float] = {}

    # What was written, and the fingerprints by which a later run may reuse it.
    files: dict[str, list[str]] = {}
    """By table, as paths from OUT/runs."""
    steps: dict[str, str] = {}
    reused: list[str] = []
    parsers: dict[str, str] = {}
    corpus: str = ""
    applied: str = ""

    @property
    def listed_files(self) -> set[str]:
        return {path for paths in self.files.values() for path in paths}

    def to_bytes(self) -> bytes:
        return json.dumps({"format_version": FORMAT_VERSION} | self.known(), indent=2, ensure_ascii=False).encode()


def read_state(content: bytes, location: str, is_manifest: bool) -> RunState:
    try:
        fields = dict(json.loads(content))
    except (ValueError, TypeError) as error:
        raise Damaged(location, "it is not a JSON object") from error
    version = fields.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        advice = "refresh its reviews into a new folder" if version == 1 else "upgrade aspectlex"
        raise UserError(f"{location} has format version {version}, and this release reads {FORMAT_VERSION}: {advice}")
    try:
        state = RunState.model_validate(fields | {"is_finished": True} if is_manifest else fields)
    except ValidationError as error:
        raise Damaged(location, f"its field {error.errors()[0]['loc'][0]} is wrong") from error
    if is_manifest and not {"settings", "files"} <= state.model_fields_set:
        raise Damaged(location, "it lists no settings or no files")
    return state
