import pyarrow as pa

from aspectlex.lexicon.matching import said_in, unmatched
from aspectlex.lexicon.overrides import Overrides
from aspectlex.text.parses import Parses


def test_exactly_the_overrides_that_no_review_bears_out_are_named():
    parses = Parses(pa.record_batch({"features": ["speaker\tprice"], "opinions": ["loud\thigh"], "phrases": ["hinge"]}))
    overrides = Overrides(
        block=["Hinges", "hnge"],
        merge={"sound": ["speakers", "speeker"]},
        polarity={"sound": {"loud": "negative"}, "Prices": {"HIGH": "positive", "hihg": "positive"}},
        domain={"phones": {"add": ["price", "strap"]}, "kites": {"add": ["price"]}, "fones": {"add": ["price"]}},
    )
    assert unmatched(overrides, said_in(parses, "phones", overrides), {"phones", "kites"}) == [
        "domain.fones",
        "block hnge",
        "merge speeker",
        "polarity (Prices, hihg)",
        "domain.phones.add strap",
        "domain.kites.add price",
    ]
