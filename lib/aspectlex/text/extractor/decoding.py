"""From the network's bytes to opinions, features and the links between them."""

from dataclasses import dataclass

import numpy as np

from aspectlex.base.arrays import Array, bounds_of, ranges, row_of, shifted
from aspectlex.text.extractor import heads

NONE = -1
# A table, so that no processor's own exponential can change a result.
_ODDS = np.exp((np.arange(256) - heads.ZERO) * heads.LOGIT_STEP).round(9).astype(np.float32)
_FAINT = 0.08
_LONGEST_SPAN = 12


@dataclass(frozen=True)
class Thresholds:
    """Chosen on the `dev` split."""

    praise: float = 0.55
    complaint: float = 0.52
    """Writers word complaints in more ways, so the network is less sure of them."""
    feature: float = 0.12
    extent: float = 0.4
    """The share of its span's highest probability that a unit needs."""
    no_feature: float = 0.0
    """What is added to the logit of having no feature."""
    further_link: float = 0.0


@dataclass
class Spans:
    starts: Array
    ends: Array
    sureness: Array

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array) -> Spans:
        return Spans(self.starts[chosen], self.ends[chosen], self.sureness[chosen])

    def units(self) -> tuple[Array, Array]:
        """All their units, and where each span's begin among those."""
        lengths = self.ends - self.starts
        return ranges(self.starts, lengths), bounds_of(lengths)[:-1]


@dataclass
class Decoded:
    opinions: Spans
    polarity: Array
    """For each opinion, the probabilities of `heads.POLARITY`."""
    traits: Array
    features: Spans
    opinion_of_link: Array
    """Sorted. Every opinion has a link, if only to `NONE`."""
    feature_of_link: Array


def _softmax(logits: Array) -> Array:
    odds = _ODDS.take(logits)
    return odds / (odds[:, :1] + odds[:, 1:2] + odds[:, 2:])


def _spans(tags: Array, sentence: Array, least: float, extent: float) -> Spans:
    outside, begins, continues = (_ODDS.take(tags[:, tag]) for tag in range(3))
    inside = 1 - outside / (outside + begins + continues)
    opens = (begins > continues) | (sentence != shifted(sentence, 1))

    def runs(units: Array) -> tuple[Array, Array]:
        """Where each run begins among the units, and its highest probability."""
        firsts = np.flatnonzero(opens[units] | (np.diff(units, prepend=-2) > 1))
        return firsts, np.maximum.reduceat(inside[units], firsts)

    units = np.flatnonzero(inside >= _FAINT)
    firsts, peaks = runs(units)
    units = units[inside[units] >= extent * np.repeat(peaks, np.diff(firsts, append=len(units)))]
    firsts, peaks = runs(units)
    lengths = np.diff(firsts, append=len(units)).clip(max=_LONGEST_SPAN)
    return Spans(units[firsts], units[firsts] + lengths, peaks)[peaks >= least]


def _means(values: Array, firsts: Array) -> Array:
    return np.add.reduceat(values, firsts) / np.diff(firsts, append=len(values))[:, None]


def _link_logits(outputs: Array, weights: heads.LinkWeights, asking: Array, asked: Array) -> Array:
    offsets = (asked - asking).clip(-heads.LINK_REACH, heads.LINK_REACH) + heads.LINK_REACH
    queries = outputs[asking, heads.QUERY].astype(np.int32) - heads.ZERO
    keys = outputs[asked, heads.KEY].astype(np.int32) - heads.ZERO + weights.offsets[offsets]
    return np.einsum("ij,ij->i", queries, keys) * weights.step + weights.bias[offsets]


def _links(
    outputs: Array, sentence: Array, weights: heads.LinkWeights, opinions: Spans, features: Spans, limits: Thresholds
) -> tuple[Array, Array]:
    """Each opinion gets its likeliest feature, or none; and then any other that is likely in itself."""
    asking, lasts = opinions.starts, features.ends - 1
    first = np.maximum(
        np.searchsorted(lasts, asking - heads.LINK_REACH), np.searchsorted(sentence[lasts], sentence[asking])
    )
    end = np.minimum(
        np.searchsorted(lasts, asking + heads.LINK_REACH, "right"),
        np.searchsorted(sentence[lasts], sentence[asking], "right"),
    )
    opinion, feature = row_of(bounds_of(end - first)), ranges(first, end - first)
    apart = (features.ends[feature] <= asking[opinion]) | (features.starts[feature] >= opinions.ends[opinion])
    opinion, feature = opinion[apart], feature[apart]

    # The network points at a feature's last unit, and may end the feature elsewhere than its tags do.
    near = features[feature]
    units, firsts = near.units()
    askers = np.repeat(asking[opinion], near.ends - near.starts)
    logits = np.maximum.reduceat(_link_logits(outputs, weights, askers, units), firsts)

    alone = _link_logits(outputs, weights, asking, asking) + limits.no_feature
    best = alone.copy()
    np.maximum.at(best, opinion, logits)
    named = best > alone
    kept = named[opinion] & ((logits == best[opinion]) | (logits >= limits.further_link))
    opinion = np.concatenate([opinion[kept], np.flatnonzero(~named)])
    feature = np.concatenate([feature[kept], np.full(np.count_nonzero(~named), NONE)])
    order = np.argsort(opinion, kind="stable")
    return opinion[order], feature[order]


def decode(outputs: Array, sentence: Array, weights: heads.LinkWeights, limits: Thresholds) -> Decoded:
    opinions = _spans(outputs[:, heads.OPINION_TAGS], sentence, min(limits.praise, limits.complaint), limits.extent)
    units, firsts = opinions.units()
    polarity = _means(_softmax(outputs[units, heads.POLARITY]), firsts)
    odds = _ODDS.take(outputs[units, heads.TRAITS])
    traits = _means(odds / (1 + odds), firsts)
    sure = opinions.sureness >= np.where(polarity[:, -1] > polarity[:, 1], limits.complaint, limits.praise)

    features = _spans(outputs[:, heads.FEATURE_TAGS], sentence, limits.feature, limits.extent)
    links = _links(outputs, sentence, weights, opinions[sure], features, limits)
    return Decoded(opinions[sure], polarity[sure], traits[sure], features, *links)
