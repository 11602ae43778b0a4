"""What a network should say about each unit, from labels or from a teacher, and the loss against it.

A row of targets has probabilities in the columns of the network's tags, polarity and traits, then one for each link.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aspectlex.base.arrays import Array
from aspectlex.text.extractor import heads
from aspectlex.text.extractor.units import Units
from extractor.labels import Example, Span

OFFSETS = 2 * heads.LINK_REACH + 1
LINKS = slice(heads.TRAITS.stop, heads.TRAITS.stop + OFFSETS)
UNKNOWN = -1
_LEAST_OPINION = 0.04
_IMPOSSIBLE = -30.0


def from_labels(examples: Sequence[Example], units: Units) -> Array:
    targets = np.zeros((len(units), LINKS.stop), np.float16)
    targets[:, [heads.FEATURE_TAGS.start, heads.OPINION_TAGS.start]] = 1

    def within(span: Span, first: int, last: int) -> Array:
        return first + np.flatnonzero((units.starts[first:last] < span[1]) & (units.ends[first:last] > span[0]))

    def tag(places: Array, columns: slice) -> None:
        targets[places, columns] = np.eye(3)[np.where(places == places[:1], heads.BEGINS, heads.CONTINUES)]

    for example, first, last in zip(examples, units.bounds, units.bounds[1:], strict=False):
        for label in example.labels:
            opinion = within(label.opinion, first, last)
            feature = within(label.feature, first, last) if label.feature else opinion[:0]
            tag(opinion, heads.OPINION_TAGS)
            tag(feature, heads.FEATURE_TAGS)
            targets[opinion, heads.POLARITY] = np.eye(3)[label.sign]
            request = label.request if example.knows_requests else UNKNOWN
            targets[opinion, heads.TRAITS] = label.negated, label.elsewhere, request
            for unit in opinion:
                head = feature[-1] if len(feature) else unit
                if abs(head - unit) <= heads.LINK_REACH and units.sentence[head] == units.sentence[unit]:
                    targets[unit, LINKS.start + heads.LINK_REACH + head - unit] = 1
    return targets


class Links(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.offsets = nn.Parameter(torch.randn(OFFSETS, heads.LINK_WIDTH) * 0.1)
        self.bias = nn.Parameter(-1 - torch.arange(-heads.LINK_REACH, heads.LINK_REACH + 1).abs().log1p())

    def forward(self, outputs: Tensor, sentence: Tensor, rows: Tensor) -> Tensor:
        """For these rows, the logit of a link at each offset."""
        others = rows[:, None] + torch.arange(-heads.LINK_REACH, heads.LINK_REACH + 1)
        inside = others.clamp(0, len(outputs) - 1)
        queries = outputs[rows, heads.QUERY] / heads.LINK_WIDTH**0.5
        keys = functional.embedding(inside, outputs[:, heads.KEY].contiguous())
        logits = (keys * queries[:, None]).sum(2) + queries @ self.offsets.T + self.bias
        return logits.masked_fill((others != inside) | (sentence[inside] != sentence[rows, None]), _IMPOSSIBLE)


def from_outputs(outputs: Tensor, sentence: Tensor, links: Links) -> Tensor:
    targets = torch.zeros(len(outputs), LINKS.stop)
    for columns in (heads.FEATURE_TAGS, heads.OPINION_TAGS, heads.POLARITY):
        targets[:, columns] = outputs[:, columns].softmax(1)
    targets[:, heads.TRAITS] = outputs[:, heads.TRAITS].sigmoid()
    rows = _opinion_rows(targets)
    targets[rows, LINKS] = links(outputs, sentence, rows).sigmoid()
    return targets


def _opinion_rows(targets: Tensor) -> Tensor:
    return torch.nonzero(targets[:, heads.OPINION_TAGS.start] < 1 - _LEAST_OPINION)[:, 0]


def loss(outputs: Tensor, targets: Tensor, sentence: Tensor, links: Links) -> Tensor:
    """Summed over units. All but the tags count only as far as a unit is in an opinion."""

    def entropy(logits: Tensor, wanted: Tensor) -> Tensor:
        return -(logits.log_softmax(1) * wanted).sum(1)

    def binary_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
        each = functional.binary_cross_entropy_with_logits(logits, wanted.clamp(0), reduction="none")
        return (each * (wanted != UNKNOWN)).sum(1)

    tags = sum(entropy(outputs[:, c], targets[:, c]).sum() for c in (heads.FEATURE_TAGS, heads.OPINION_TAGS))
    rows = _opinion_rows(targets)
    found, wanted, link_logits = outputs[rows], targets[rows], links(outputs, sentence, rows)
    link_shares = wanted[:, LINKS] / wanted[:, LINKS].sum(1, keepdim=True).clamp(min=0.2)
    about_opinions = (
        entropy(found[:, heads.POLARITY], wanted[:, heads.POLARITY])
        + 0.7 * binary_entropy(found[:, heads.TRAITS], wanted[:, heads.TRAITS])
        + 0.6 * entropy(link_logits, link_shares)
        + 0.3 * binary_entropy(link_logits, wanted[:, LINKS])
    )
    # The units of a long opinion repeat one answer, so those after the first weigh less.
    tag = wanted[:, heads.OPINION_TAGS]
    return tags + (about_opinions * (tag[:, heads.BEGINS] + 0.4 * tag[:, heads.CONTINUES])).sum()
