"""What the network says about each unit of text, as columns of its output. Training reads them the same way."""

from typing import NamedTuple

from aspectlex.base.arrays import Array

OUTSIDE, BEGINS, CONTINUES = range(3)
FEATURE_TAGS, OPINION_TAGS = slice(0, 3), slice(3, 6)

POLARITY = slice(6, 9)
"""Neutral, positive and negative, so that a sign is an index."""
TRAITS = slice(9, 12)
NEGATED, ELSEWHERE, REQUEST = range(3)

LINK_WIDTH = 32
QUERY, KEY = slice(12, 12 + LINK_WIDTH), slice(12 + LINK_WIDTH, 12 + 2 * LINK_WIDTH)
"""An opinion's query meets the key of a feature's last unit, plus a vector for the offset. Offset 0 means none."""
LINK_REACH = 24

OUTPUTS = KEY.stop

ZERO, LOGIT_STEP = 128, 1 / 8
"""The shipped network gives bytes. In all but the query and the key, a logit is (byte − ZERO) × LOGIT_STEP."""


class LinkWeights(NamedTuple):
    """A link's logit is query · (key + offsets[offset]) × step + bias[offset], where the product is of integers."""

    offsets: Array
    bias: Array
    step: float
