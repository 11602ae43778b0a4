"""An analyst's corrections: fixed polarities, and features that are blocked, added or merged."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import Field, ValidationError

from aspectlex.base.arrays import Array
from aspectlex.base.errors import UserError
from aspectlex.base.schemas import ENTRIES, EVIDENCE_PARTS
from aspectlex.base.settings import Section, read_toml
from aspectlex.lexicon.nodes import Nodes
from aspectlex.text.candidates import BLOCKED
from aspectlex.text.forms import feature_forms, plain_form
from aspectlex.text.languages import language_writing
from aspectlex.text.wordlists import SIGNS


@dataclass(frozen=True)
class Rules:
    """One domain's overrides, in the lexicon's spelling."""

    synonyms: dict[str, str] = field(default_factory=dict)
    added: frozenset[str] = frozenset()
    fixed: dict[tuple[str, str], int] = field(default_factory=dict)
    """Under the feature as written, and also under its singular."""
    listed: frozenset[tuple[str, str]] = frozenset()
    """The fixed pairs as written, which get an entry even if no review has them."""

    def fixed_signs(self, nodes: Nodes) -> Array:
        """NaN for a node that is not fixed."""
        keys = zip(nodes.table["feature"].to_pylist(), nodes.table["opinion"].to_pylist(), strict=True)
        return np.array([self.fixed.get(key, np.nan) for key in keys], float)

    def applied(self, nodes: Nodes) -> pa.Table:
        """The entries under these rules. Of merged pairs that were learnt apart, the most frequent stands."""
        if self == NO_RULES:
            return nodes.table
        rows = {}
        for row in sorted(nodes.table.to_pylist(), key=lambda row: row["count"]):
            row["feature"] = self.synonyms.get(row["feature"], row["feature"])
            if row["feature"] != BLOCKED:
                rows[row["feature"], row["opinion"]] = row
        for feature, opinion in self.listed:
            if language_writing(feature + opinion).code == nodes.language and not any(
                (f, opinion) in rows for f in feature_forms(feature)
            ):
                rows[feature, opinion] = {"feature": feature, "opinion": opinion, "count": 0, "lean": 0.0}
        for key in self.fixed.keys() & rows.keys():
            sign = self.fixed[key]
            evidence = dict.fromkeys(EVIDENCE_PARTS, 0.0) | {"overrides": sign}
            rows[key] |= {"sign": sign, "score": sign, "confidence": 1.0, "describes": False, "evidence": evidence}
        return pa.Table.from_pylist([rows[k] for k in sorted(rows, key=lambda k: (k[0] or "", k[1]))], ENTRIES)


NO_RULES = Rules()


class _Corrections(Section):
    block: list[str] = Field([])
    add: list[str] = Field([])
    merge: dict[str, list[str]] = Field({})
    polarity: dict[str, dict[str, Literal["positive", "negative", "neutral"]]] = Field({})


def _rules(layers: list[_Corrections]) -> Rules:
    """A later layer outranks an earlier one."""
    names: dict[str, str] = {}
    added: set[str] = set()
    for layer in layers:
        for name, others in layer.merge.items():
            names |= {form: plain_form(name) for other in (name, *others) for form in feature_forms(other)}
        names |= {form: BLOCKED for name in layer.block for form in feature_forms(name)}
        added |= (own := {form for name in layer.add for form in feature_forms(name)})
        names = {form: name for form, name in names.items() if name != BLOCKED or form not in own}
    names = {form: names.get(name, name) for form, name in names.items()}
    fixed = {
        (names.get(plain_form(feature), plain_form(feature)), plain_form(opinion)): SIGNS.get(polarity, 0)
        for layer in layers
        for feature, opinions in layer.polarity.items()
        for opinion, polarity in opinions.items()
    }
    return Rules(
        {form: name for form, name in names.items() if form != name},
        frozenset(names.get(form, form) for form in added),
        {(form, opinion): sign for (feature, opinion), sign in fixed.items() for form in feature_forms(feature)},
        frozenset(pair for pair in fixed if pair[0] != BLOCKED),
    )


class Overrides(_Corrections):
    domain: dict[str, _Corrections] = Field({})

    @cached_property
    def _by_domain(self) -> dict[str | None, Rules]:
        return {None: _rules([self]), **{name: _rules([self, own]) for name, own in self.domain.items()}}

    def rules(self, domain: str) -> Rules:
        return self._by_domain.get(domain) or self._by_domain[None]


def read_overrides(location: str) -> Overrides:
    try:
        return Overrides.model_validate(read_toml(location))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].lower()}" for problem in error.errors())
        raise UserError(f"{location}: {'; '.join(problems)}") from error
