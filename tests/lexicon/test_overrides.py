import numpy as np
import pyarrow as pa
import pytest

from aspectlex.base.errors import UserError
from aspectlex.base.settings import Settings
from aspectlex.lexicon.entries import Problem
from aspectlex.lexicon.evidence import gather
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.overrides import Overrides, read_overrides
from aspectlex.lexicon.tally import tally
from helpers import RULES, parsed


@pytest.mark.parametrize("polarity", ["positive", "negative"])
def test_a_fixed_polarity_moves_the_pairs_that_are_tied_to_it(polarity):
    parses = parsed(
        ["The lid is very blorpy and very snarful."] * 20 + ["The cord is very blorpy but very vexible."] * 20,
        RULES,
    )
    nodes = Nodes("en", tally(parses, []).filter(pa.compute.field("opinion").is_valid()))
    nodes.table = nodes.table.append_column("feature_count", nodes.table["count"])
    evidence = gather(parses, nodes, np.ones(40, bool), np.zeros(40), np.zeros(len(parses.marks)))
    rules = Overrides(polarity={"lid": {"blorpy": polarity}}).rules("all")
    settings = Settings.model_validate({"objective": {"clauses": 0.0}})
    entries, _ = Problem.build(nodes, evidence, {}, np.zeros(len(nodes)), settings.objective, rules).entries(settings)
    signs = {(entry["feature"], entry["opinion"]): entry["sign"] for entry in entries.to_pylist()}
    sign = 1 if polarity == "positive" else -1
    assert (signs["lid", "snarful"], signs["cord", "blorpy"], signs["cord", "vexible"]) == (sign, sign, -sign)


def test_a_mistake_in_the_overrides_is_named(tmp_path):
    (tmp_path / "o.toml").write_text('[polarity]\nprice = { high = "bad" }')
    with pytest.raises(UserError, match=r"polarity\.price\.high"):
        read_overrides(str(tmp_path / "o.toml"))
