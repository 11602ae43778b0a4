"""Settings: one TOML file and `--set` overrides, validated before any work starts."""

import copy
import difflib
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from aspectlex.base.cuts import ALL, PERIOD, PRODUCT, Period, column_name
from aspectlex.base.errors import UserError
from aspectlex.base.locations import read_bytes
from aspectlex.base.schemas import REVIEW_KEYS


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class InputSettings(Section):
    domain_column: str | None = Field(
        None, description="Column whose values name the domains. Without it there is one."
    )
    keep_columns: list[str] = Field([], description="Columns to pass through to `reviews` and `mentions`, as text.")
    columns: dict[str, str | list[str]] = Field(
        {}, description='By field, its column, a list of them for the text, or `""` for none. Others are recognised.'
    )
    encoding: str | None = Field(None, description="Encoding of text files. Detected if not set.")
    rating_scale: float | None = Field(
        None, gt=0, description="What ratings are out of. Told from the input if not set."
    )
    day_first: bool | None = Field(
        None, description="Whether 01/02/2024 is in February. Told from the input's other dates if not set."
    )
    jdbc: dict[str, str | int | bool] = Field({}, description="Spark's options for a `jdbc:` input, such as `dbtable`.")
    max_characters: int = Field(200_000, ge=1, description="Longer reviews are rejected.")

    @field_validator("keep_columns")
    @classmethod
    def _as_table_columns(cls, names: list[str]) -> list[str]:
        return [name if name.isidentifier() else column_name(name) for name in names]

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        try:
            b"a".decode(name or "ascii", "replace")
        except LookupError as error:
            raise ValueError("it must name an encoding") from error
        return name


FAST_PARSER = "fast"


class ParseSettings(Section):
    extractor: Literal["network", "rules"] = Field(
        "network", description="`rules` is the paper's extraction: noun phrases, paired with opinions by rules."
    )
    english_parser: str = Field(
        FAST_PARSER, description="For the rules: `fast`, or a spaCy pipeline's name or path, which turns them on."
    )


class ReviewSettings(Section):
    classifier: Literal["self_trained", "paper"] = Field(
        "self_trained", description="`paper` is Hu and Liu's for English and seed selection for Chinese."
    )
    supervision: Literal["text", "star_seeds", "stars", "user_stars", "sub_ratings"] = Field(
        "text", description="Source of the review labels. `star_seeds` is `text`, with stars to teach the classifier."
    )
    sample_size: int = Field(20_000, ge=100, description="Reviews that each classifier trains on, at most.")
    balance_classes: bool = Field(True, description="Weight reviews so that both classes count alike.")


class PairSettings(Section):
    min_feature_count: int = Field(5, ge=1, description="Times a noun phrase must occur to be a feature.")
    discriminators: list[str] = Field([], description="Phrases for PMI, such as `phone has`. Found if not given.")
    min_pmi: float = Field(0.02, ge=0, description="Least PMI of a feature, where 1 is chance at any corpus size.")
    min_count: int = Field(3, ge=1, description="Times a pair must occur.")
    min_cor: float = Field(0.0002, ge=0, le=1, description="Least share of its feature's occurrences that a pair has.")
    max_pairs: int = Field(100_000, ge=1, description="Pairs per lexicon, at most. The most frequent stay.")
    drop_descriptive: bool = Field(True, description="Leave out pairs that only describe, such as `red wine`.")


class ObjectiveSettings(Section):
    reviews: float = Field(1.0, ge=0, description="λ₁: pairs add up to their reviews' polarity.")
    word_list: float = Field(10.0, ge=0, description="λ₂: listed opinion words keep their polarity.")
    conjunctions: float = Field(2.0, ge=0, description="λ₃: pairs joined by *and* agree, and by *but* differ.")
    nearness: float = Field(0.5, ge=0, description="λ₄: pairs that stand near each other agree.")
    clauses: float = Field(0.5, ge=0, description="Pairs agree with the classifier's score of their clauses.")
    network: float = Field(2.0, ge=0, description="Pairs agree with the network's reading of their mentions.")
    cues: float = Field(3.0, ge=0, description="*too X* and *a bit X* vote against X; *X enough* votes for it.")
    shared_opinion: float = Field(3.0, ge=0, description="Pairs with the same opinion word agree.")
    other_domains: float = Field(5.0, ge=0, description="A small domain's pairs agree with larger domains'.")
    ridge: float = Field(0.05, gt=0, description="Makes the optimum unique, and pairs without evidence neutral.")
    links: Literal["counted", "paper"] = Field(
        "counted", description="`counted` weights the W matrices by counts and scales Wˢ by degree; `paper` does not."
    )
    min_links: int = Field(1, ge=1, description="Times a conjunction must join two pairs.")
    neutral_band: float = Field(0.12, gt=0, lt=1, description="Scores nearer to zero are neutral.")
    word_lists: list[str] = Field(
        ["shipped"], description="`shipped`, `wordnet`, or files: MPQA, HowNet or plain lists."
    )


class SolverSettings(Section):
    start: Literal["solved", "plain"] = Field(
        "solved",
        description="`solved` finds the optimum by linear solves; `plain` leaves it all to the paper's update.",
    )
    stop_on: Literal["kkt", "change"] = Field("kkt", description="`change` is the paper's rule, with δ as tolerance.")
    tolerance: float = Field(1e-5, gt=0, description="δ: the solver stops below it.")
    max_iterations: int = Field(2000, ge=1, description="N: the solver stops there, and the run says so.")


class AlignmentSettings(Section):
    classifier: Literal["network", "maxent"] = Field("network", description="`maxent` is the paper's model.")
    weights: str | None = Field(None, description="A file from `train-aligner`, in place of the shipped weights.")
    constraints: dict[str, Literal["hard", "off"] | float] = Field(
        {}, description="By name, `hard`, `off`, or the penalty of a soft constraint. Others keep their defaults."
    )
    presolve: bool = Field(True, description="If false, every review's whole program goes to PuLP.")
    time_limit: float = Field(5.0, gt=0, description="Seconds that PuLP may spend on one review.")


class TopicSettings(Section):
    sample_size: int = Field(10_000, ge=100, description="Reviews that a domain's topics are learnt from, at most.")


class CutSettings(Section):
    by: list[str] = Field([], description="Columns to count topics by. `--by` adds one.")
    bands: dict[str, list[float]] = Field(
        {}, description="By column, the edges of its bands, or `[]` for none. Chosen from the values if not set."
    )
    period: Period | None = Field(None, description="Chosen to suit the dates if not set.")


class StoreSettings(Section):
    keep_runs: int = Field(7, ge=1, description="Published runs that are kept, the current one included.")
    commit_every: int = Field(100_000, ge=1, description="Reviews per core that are parsed between commits.")
    lock_seconds: float = Field(60.0, ge=1, description="Silence after which another machine's lock counts as dead.")


class GateSettings(Section):
    min_reviews: int = Field(100, ge=1, description="Reviews from which a language and domain is guarded.")
    review_share: float = Field(0.7, ge=0, le=1, description="Least share of its reviews that it must keep.")
    pair_share: float = Field(0.5, ge=0, le=1, description="Least share of its positive and of its negative pairs.")


class Settings(Section):
    input: InputSettings = InputSettings()
    parse: ParseSettings = ParseSettings()
    reviews: ReviewSettings = ReviewSettings()
    pairs: PairSettings = PairSettings()
    objective: ObjectiveSettings = ObjectiveSettings()
    solver: SolverSettings = SolverSettings()
    alignment: AlignmentSettings = AlignmentSettings()
    topics: TopicSettings = TopicSettings()
    cuts: CutSettings = CutSettings()
    store: StoreSettings = StoreSettings()
    gate: GateSettings = GateSettings()

    def cut_by(self, columns: Sequence[str]) -> Settings:
        """With these columns too. All that are cut by get their plain names, and are kept."""
        kept = {column_name(name): name for name in (*REVIEW_KEYS.names, *self.input.keep_columns)}
        names = (kept.get(plain, plain) for plain in map(column_name, (*self.cuts.by, *columns)))
        by = [name for name in dict.fromkeys(names) if name not in (ALL, PRODUCT, PERIOD)]
        bands = {kept.get(column_name(name), column_name(name)): edges for name, edges in self.cuts.bands.items()}
        keep_columns = self.input.keep_columns + sorted(name for name in by if name not in kept.values())
        changes = {
            "cuts": self.cuts.model_copy(update={"by": by, "bands": bands}),
            "input": self.input.model_copy(update={"keep_columns": keep_columns}),
        }
        return self.model_copy(update=changes)


def setting_names() -> list[str]:
    return [f"{name}.{key}" for name, section in Settings() for key in type(section).model_fields]


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text  # a string needs no quotes on the command line


def _explain(problem: Any) -> str:
    key = ".".join(str(part) for part in problem["loc"][:3])
    if problem["type"] != "extra_forbidden":
        return f"setting {key}: {problem['msg'].removeprefix('Value error, ').lower()}, not {problem['input']!r}"
    close = difflib.get_close_matches(key, setting_names() + list(Settings.model_fields), n=1)
    return f"unknown setting {key}" + (f" (did you mean {close[0]}?)" if close else "")


def read_toml(location: str) -> dict[str, Any]:
    try:
        return tomllib.loads(read_bytes(location).decode("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read {location}: {error}") from error


def _assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UserError(f"--set takes section.key=value, not {text!r}")
    is_name = key.startswith(("input.columns.", "input.jdbc.")) and not value.startswith(("'", '"', '["', "['"))
    return key.strip(), value if is_name else _value(value)


def load_settings(
    path: str | None = None, changes: Sequence[str] | Mapping[str, Any] = (), base: dict[str, Any] | None = None
) -> Settings:
    """The file's settings over `base`, then the changes over them: `section.key=value`, or a value by such a key."""
    tree = read_toml(path) if path else {}
    for section, values in copy.deepcopy(base or {}).items():
        if isinstance(tree.setdefault(section, {}), dict):
            tree[section] = values | tree[section]
    for key, value in changes.items() if isinstance(changes, Mapping) else map(_assignment, changes):
        *sections, name = key.split(".")
        table = tree
        for section in sections:
            table = table.setdefault(section, {}) if isinstance(table, dict) else table
        if not isinstance(table, dict):
            raise UserError(f"unknown setting {key}")
        table[name] = value
    try:
        return Settings.model_validate(tree).cut_by([])
    except ValidationError as error:
        raise UserError("; ".join(map(_explain, error.errors()))) from error
