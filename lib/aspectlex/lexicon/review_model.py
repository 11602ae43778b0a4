"""What is learnt from a sample of a domain's reviews: its classifier, its class balance and its product nouns."""

import io
from dataclasses import asdict, dataclass

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.lexicon.discriminators import product_nouns
from aspectlex.lexicon.hu_liu import hu_liu_scores
from aspectlex.lexicon.self_training import SelfTrained, self_train
from aspectlex.text.languages import language_named
from aspectlex.text.parses import Parses

GOOD_STARS = 4
"""The paper calls a review positive from this rating up."""
_MOST_CLASS_RATIO = 6.0


@dataclass
class ReviewModel:
    linear: SelfTrained
    use_paper: bool
    seed_items: Array
    seed_weights: Array
    product_nouns: list[str]
    negative_share: float = 0.5

    @classmethod
    def untrained(cls, language: str) -> ReviewModel:
        return cls(SelfTrained.from_word_list(language), False, np.zeros(0, np.uint32), np.zeros(0), [])

    def scores(self, parses: Parses) -> tuple[Array, Array]:
        """Scores between −1 and 1 for each review and each clause, from the text alone. Zero counts as positive."""
        margins, clauses = self.linear.scores(parses)
        return self.review_scores(parses) if self.use_paper else np.tanh(margins), clauses

    def review_scores(self, parses: Parses) -> Array:
        if not self.use_paper:
            return np.tanh(self.linear.review_margins(parses))
        if seeded := language_named(self.linear.language).seed_classifier():
            return np.tanh(seeded.seed_scores(parses.documents, self.seed_items, self.seed_weights))
        return np.tanh(hu_liu_scores(parses))

    def class_weights(self, positive: Array) -> Array:
        """Weights that make the classes count alike, within a limit: a few stray negatives must not rule."""
        share = np.clip(self.negative_share, 1 / (1 + _MOST_CLASS_RATIO), _MOST_CLASS_RATIO / (1 + _MOST_CLASS_RATIO))
        return np.where(positive, 0.5 / (1 - share), 0.5 / share)

    def to_bytes(self) -> bytes:
        fields = asdict(self)
        buffer = io.BytesIO()
        np.savez(buffer, **{f"linear_{name}": value for name, value in fields.pop("linear").items()}, **fields)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> ReviewModel:
        stored = np.load(io.BytesIO(content))
        fields = {name: a.tolist() if a.ndim == 0 or name == "product_nouns" else a for name, a in stored.items()}
        linear = {name.removeprefix("linear_"): fields.pop(name) for name in stored if name.startswith("linear_")}
        return cls(SelfTrained(**linear), **fields)


def train_review_model(sample: Parses, language: str, stars: Array, use_paper: bool) -> ReviewModel:
    items, weights = np.zeros(0, np.uint32), np.zeros(0)
    if use_paper and (seeded := language_named(language).seed_classifier()):
        items, weights = seeded.grow_from_seeds(sample.documents)
    model = ReviewModel(self_train(sample, language, stars), use_paper, items, weights, product_nouns(sample, language))
    model.negative_share = float(np.mean(model.review_scores(sample) < 0))
    return model
