"""The trainable form of the shipped network, and its training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aspectlex.base.arrays import Array, bounds_of, ranges
from aspectlex.text.extractor import heads
from aspectlex.text.extractor.network import DILATIONS, HINT_ROWS, UNKNOWN_ROW, WIDTH, slots_of
from aspectlex.text.extractor.units import Units, keys_of
from extractor import targets
from extractor.reading import Reader
from extractor.vocabulary import KnownWords

STATE_WIDTH = 96
"""Of the teacher's states, which the student learns to mimic. They say far more about a unit than its tags do."""
_OWN_ROWS = HINT_ROWS + 9000
"""The hints and the commonest words have a learnt vector of their own, beside the pretrained one."""
_BATCH_UNITS, _STEP = 3000, 256
_SWAPPED, _UNKNOWN, _PRETRAINED_ONLY = 0.2, 0.04, 0.25


@dataclass
class Lessons:
    """Texts as rows of the embedding table, with what the student should say of each unit."""

    units: Units
    rows: Array
    targets: Array
    states: Array | None = None
    swaps_features: bool = True


class Student(nn.Module):
    def __init__(self, known: KnownWords) -> None:
        super().__init__()
        self.known = known
        self.own = nn.EmbeddingBag(_OWN_ROWS, WIDTH, mode="sum")
        nn.init.normal_(self.own.weight, 0, 0.02)
        self.pretrained = nn.Linear(known.vectors.shape[1], WIDTH)
        self.refined = nn.Sequential(nn.Linear(known.vectors.shape[1], 256), nn.ReLU(), nn.Linear(256, WIDTH))
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.mixers = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in DILATIONS)
        self.projection = nn.Linear(WIDTH, heads.OUTPUTS)
        self.mimic = nn.Linear(WIDTH, STATE_WIDTH)
        self.links = targets.Links()

    def word_vectors(self, rows: Tensor) -> Tensor:
        vectors = self.known.vectors[(rows - HINT_ROWS).clamp(min=0)] * (rows >= HINT_ROWS)[:, None]
        return self.pretrained(vectors) + self.refined(vectors)

    def embed(self, rows: Tensor) -> Tensor:
        has_own = (rows < _OWN_ROWS).float()
        if self.training:  # so that rarer words, which have no vector of their own, are read as well
            has_own[:, 0] *= torch.rand(len(rows)) > _PRETRAINED_ONLY
        distinct, places = rows[:, :2].unique(return_inverse=True)
        # Few distinct shapes let the matrix library keep its plans.
        words = self.word_vectors(functional.pad(distinct, (0, -len(distinct) % _STEP))).float()
        own = self.own(rows.clamp(max=_OWN_ROWS - 1), per_sample_weights=has_own)
        return own + functional.embedding_bag(places, words, mode="sum")

    def table(self) -> Tensor:
        """The whole embedding table, with the pretrained vectors folded in."""
        rows = torch.arange(HINT_ROWS + len(self.known.vectors))
        table = self.word_vectors(rows)
        table[1:HINT_ROWS] = 0
        table[:_OWN_ROWS] += self.own.weight[: len(table)]
        return table

    def layers(self, vectors: Tensor, filled: Tensor) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """For each block: its hidden layer, what it added, and the vectors after it."""
        for convolution, mixer, dilation in zip(self.convolutions, self.mixers, DILATIONS, strict=True):
            seen = vectors * filled
            padded = functional.pad(seen, (0, 0, dilation, dilation))
            hidden = convolution(torch.cat([padded[: -2 * dilation], seen, padded[2 * dilation :]], 1)).relu()
            vectors = vectors + (added := mixer(hidden))
            yield hidden, added, vectors

    def laid_out(self, rows: Tensor, bounds: Array) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors with gaps between the texts, which slots are filled, and each unit's slot."""
        slots = torch.from_numpy(slots_of(bounds))
        length = int(slots[-1]) // _STEP * _STEP + _STEP
        vectors = torch.zeros(length, WIDTH).index_copy(0, slots, self.embed(rows))
        return vectors, torch.zeros(length, 1).index_fill(0, slots, 1), slots

    def forward(self, rows: Tensor, bounds: Array) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            vectors, filled, slots = self.laid_out(rows, bounds)
            *_, (_, _, last) = self.layers(vectors.bfloat16(), filled.bfloat16())
            return self.projection(last).index_select(0, slots).float(), self.mimic(last).index_select(0, slots).float()


def _batches(bounds: Array, order: Array) -> Iterator[tuple[Array, Array]]:
    """The units of a few texts at a time, and the texts' bounds among them."""
    lengths = np.diff(bounds)[order]
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // _BATCH_UNITS)) + 1
    for texts, own in zip(np.split(order, cuts), np.split(lengths, cuts), strict=True):
        if own.any():
            yield ranges(bounds[texts], own), bounds_of(own)


@torch.inference_mode()
def doubt(student: Student, reader: Reader, texts: Sequence[str]) -> Array:
    """The entropy of each text's tags and polarities, for each unit that labelling it would cost."""
    units = reader(texts)
    rows, entropies = student.known.rows_of(reader.table.codes), np.zeros(len(units))
    for chosen, bounds in _batches(units.bounds, np.arange(len(texts))):
        outputs = student.eval()(torch.from_numpy(rows[units.ids[chosen]]).long(), bounds)[0]
        features, opinions, polarity = outputs[:, : heads.POLARITY.stop].view(-1, 3, 3).softmax(2).unbind(1)
        unsure = [torch.special.entr(chances).sum(1) for chances in (features, opinions, polarity)]
        entropies[chosen] = 0.5 * unsure[0] + unsure[1] + unsure[2] * (1 - opinions[:, heads.OUTSIDE])
    return (np.diff(np.append(0, entropies.cumsum())[units.bounds]) + 0.01) / (np.diff(units.bounds) + 4)


class _Disguises:
    """Puts other nouns in place of features and hides words, so that the student reads the sentence, not the domain."""

    def __init__(self, known: KnownWords, reader: Reader) -> None:
        spelt = [reader.language.unit_spellings(noun, noun) for noun in known.nouns]
        self._nouns = {
            size: known.rows_of(keys_of([unit for own in spelt if len(own) == size for unit in own]))
            for size in set(map(len, spelt))
        }
        self.random = np.random.default_rng(0)

    def __call__(self, lessons: Lessons) -> tuple[Array, Array]:
        """The rows, and which units are still themselves."""
        rows, token, intact = lessons.rows.copy(), lessons.units.token, np.ones(len(lessons.rows), bool)
        firsts = np.flatnonzero(np.diff(token, prepend=-1))
        sizes = np.diff(firsts, append=len(token))
        names = (lessons.targets[:, heads.FEATURE_TAGS.start] < 0.4) & (
            lessons.targets[:, heads.OPINION_TAGS.start] > 0.8
        )
        chosen = np.logical_and.reduceat(names, firsts) & (self.random.random(len(firsts)) < _SWAPPED)
        for size, nouns in self._nouns.items() if lessons.swaps_features else ():
            starts = firsts[chosen & (sizes == size)]
            units = ranges(starts, np.full(len(starts), size))
            drawn = self.random.integers(len(nouns) // size, size=len(starts))
            rows[units], intact[units] = nouns[ranges(drawn * size, np.full(len(starts), size))], False
        rows[np.repeat(self.random.random(len(firsts)) < _UNKNOWN, sizes), 0] = UNKNOWN_ROW
        return rows, intact


def train_student(student: Student, lessons: Sequence[Lessons], reader: Reader, epochs: int, rate: float) -> None:
    """Each epoch passes once over each of the lessons, in batches that are shuffled together."""
    matrices = [layer.weight for layer in (*student.convolutions, *student.mixers)]
    others = [p for p in student.parameters() if not any(p is m for m in (*matrices, student.own.weight))]
    groups = [{"params": others, "lr": rate / 2}, {"params": [student.own.weight], "lr": rate}]
    optimisers = [
        torch.optim.Muon(matrices, rate, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.05, fused=True),
    ]
    rates = [(group, group["lr"]) for optimiser in optimisers for group in optimiser.param_groups]
    disguises = _Disguises(student.known, reader)
    student.train()
    for epoch in range(epochs):
        steps = []
        for own in lessons:
            disguised, order = disguises(own), disguises.random.permutation(len(own.units.bounds) - 1)
            steps += [(own, *disguised, *batch) for batch in _batches(own.units.bounds, order)]
        total = 0.0
        for step, number in enumerate(disguises.random.permutation(len(steps))):
            progress = (epoch + step / len(steps)) / epochs
            for group, full in rates:
                group["lr"] = full * min((progress + 1e-3) / 0.02, (1 - progress) / 0.7, 1)
            own, rows, intact, units, bounds = steps[number]
            outputs, states = student(torch.from_numpy(rows[units]).long(), bounds)
            wanted, sentence = torch.from_numpy(own.targets[units]).float(), torch.from_numpy(own.units.sentence[units])
            loss = targets.loss(outputs, wanted, sentence, student.links)
            total += loss.item() / len(units) / len(steps)
            if own.states is not None:
                errors = (states - torch.from_numpy(own.states[units])).square().mean(1)
                loss = loss + (errors * torch.from_numpy(intact[units])).sum()
            student.zero_grad()
            (loss / _BATCH_UNITS).backward()
            nn.utils.clip_grad_norm_([*matrices, *others], 1.0, foreach=True)
            for optimiser in optimisers:
                optimiser.step()
        print(f"student: epoch {epoch + 1} of {epochs}, loss {total:.4f}", flush=True)
    student.eval()
