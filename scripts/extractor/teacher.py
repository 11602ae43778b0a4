"""A pretrained transformer with the extractor's heads, fine-tuned on the labels."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from aspectlex.base.arrays import Array
from aspectlex.text.extractor import heads
from aspectlex.text.extractor.units import Units
from aspectlex.text.zh.script import simplified
from extractor import labels, targets
from extractor.int8 import quantise
from extractor.reading import Reader


@dataclass(frozen=True)
class Recipe:
    model: str
    layers: int
    """The top layers add little to tagging, and each costs as much as any other."""
    frozen: int
    first_epochs: int
    """On the labelled reviews alone. One more follows, with the requests and the written sentences."""


RECIPES = {
    "en": Recipe("FacebookAI/roberta-base", layers=10, frozen=3, first_epochs=2),
    "zh": Recipe("google-bert/bert-base-chinese", layers=9, frozen=2, first_epochs=2),
}
_STRETCH, _LONGEST_STRETCH, _MOST_PIECES = 56, 128, 400
_BATCH_PIECES = 640
_ENCODER_RATE, _HEAD_RATE = 7e-5, 1.5e-3


@dataclass
class Stretch:
    """Whole sentences of one text, as the transformer's word pieces."""

    units: slice
    pieces: list[int]
    first_piece: Array
    last_piece: Array


def stretch_bounds(units: Units) -> Iterator[tuple[int, int, int]]:
    for text, (start, last) in enumerate(zip(units.bounds.tolist(), units.bounds[1:].tolist(), strict=False)):
        ends = np.append(start + 1 + np.flatnonzero(np.diff(units.sentence[start:last])), last)
        while start < last:
            ends = ends[ends > start]
            fitting = ends[ends <= start + _STRETCH]
            end = min(fitting[-1] if len(fitting) else ends[0], start + _LONGEST_STRETCH)
            yield text, start, end
            start = end


def batches(stretches: Sequence[Stretch], most_pieces: int) -> list[list[Stretch]]:
    """Of like lengths, so that little is padding."""
    found: list[list[Stretch]] = [[]]
    for stretch in sorted(stretches, key=lambda stretch: len(stretch.pieces) + 3 * random.random()):
        if found[-1] and (len(found[-1]) + 1) * len(stretch.pieces) > most_pieces:
            found.append([])
        found[-1].append(stretch)
    return found


def rows_of(batch: Sequence[Stretch]) -> Array:
    return np.concatenate([np.arange(stretch.units.start, stretch.units.stop) for stretch in batch])


def principal_axes(vectors: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The mean, and a projection to the main axes that half evens out their sizes and gives unit variance."""
    mean = vectors.mean(0)
    sizes, axes = torch.linalg.eigh(torch.cov((vectors - mean).T))
    sizes, axes = sizes[-count:], axes[:, -count:]
    return mean, axes / sizes**0.25 / sizes.sqrt().mean().sqrt()


class Teacher(nn.Module):
    def __init__(self, language: str) -> None:
        super().__init__()
        self.language, self.recipe = language, RECIPES[language]
        self.tokenizer = AutoTokenizer.from_pretrained(self.recipe.model)
        self.encoder = AutoModel.from_pretrained(
            self.recipe.model,
            num_hidden_layers=self.recipe.layers,
            attention_probs_dropout_prob=0.0,
            add_pooling_layer=False,
        )
        width = self.encoder.config.hidden_size
        self.heads = nn.Sequential(nn.Linear(width, 384), nn.GELU(), nn.Linear(384, heads.OUTPUTS))
        self.links = targets.Links()

    @torch.inference_mode()
    def for_labelling(self, sample: Sequence[str], state_width: int) -> Self:
        """In 8 bits, and with the main axes of its states over the sample."""
        self.eval().encoder.to(torch.bfloat16)
        steps = batches(self.stretches(sample, Reader(self.language)(sample)), _BATCH_PIECES)
        states = quantise(self.encoder, lambda: torch.cat([self(batch)[1] for batch in steps]))
        self.state_axes = principal_axes(states, state_width)
        return self

    def _as_pretrained(self, text: str) -> str:
        """Of the same length. The Chinese model knows neither capitals nor spaces, which writers use as commas."""
        if self.language == "zh":
            return re.sub(r"[A-Z]", lambda capital: capital[0].lower(), re.sub(r"\s", "，", simplified(text)))
        return text.replace("’", "'")

    def stretches(self, texts: Sequence[str], units: Units) -> list[Stretch]:
        bounds = list(stretch_bounds(units))
        passages = [self._as_pretrained(texts[t][units.starts[s] : units.ends[e - 1]]) for t, s, e in bounds]
        coded = self.tokenizer(
            [" " + passage for passage in passages],
            return_offsets_mapping=True,
            truncation=True,
            max_length=_MOST_PIECES,
        )
        found = []
        for (_, start, end), pieces, offsets in zip(bounds, coded["input_ids"], coded["offset_mapping"], strict=True):
            piece_starts = np.array([piece[0] for piece in offsets[1:-1]]) - 1 + units.starts[start]
            first, last = (
                np.searchsorted(piece_starts, character, side="right")
                for character in (units.starts[start:end], units.ends[start:end] - 1)
            )
            found.append(Stretch(slice(start, end), pieces, first, last))
        return found

    def forward(self, batch: Sequence[Stretch]) -> tuple[Tensor, Tensor]:
        """Each unit's outputs, and the state that they come from."""
        padding = self.tokenizer.pad_token_id
        pieces = nn.utils.rnn.pad_sequence([torch.tensor(s.pieces) for s in batch], True, padding)
        row_starts = np.arange(len(batch)) * pieces.shape[1]
        first = np.concatenate([start + s.first_piece for start, s in zip(row_starts, batch, strict=True)])
        last = np.concatenate([start + s.last_piece for start, s in zip(row_starts, batch, strict=True)])
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(pieces, attention_mask=pieces != padding).last_hidden_state.flatten(0, 1)
            states = (states[first] + states[last]) / 2
            return self.heads(states).float(), states.float()


def _examples(data: Path, language: str, is_last_epoch: bool) -> list[labels.Example]:
    reviews = labels.labelled_reviews(data, language, "train", with_requests=is_last_epoch)
    return reviews + 2 * labels.written_sentences(language) if is_last_epoch else reviews


def train_teacher(data: Path, language: str) -> Teacher:
    teacher = Teacher(language).train()
    for frozen in (teacher.encoder.embeddings, teacher.encoder.encoder.layer[: teacher.recipe.frozen]):
        frozen.requires_grad_(False).eval()
    rates = (_ENCODER_RATE, _HEAD_RATE)
    groups = (
        [weights for weights in teacher.encoder.parameters() if weights.requires_grad],
        [*teacher.heads.parameters(), *teacher.links.parameters()],
    )
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98), fused=True)
    epochs = teacher.recipe.first_epochs + 1
    for epoch in range(epochs):
        examples = _examples(data, language, epoch == epochs - 1)
        texts = [example.text for example in examples]
        units = Reader(language)(texts)
        wanted = targets.from_labels(examples, units)
        steps = batches(teacher.stretches(texts, units), _BATCH_PIECES)
        random.shuffle(steps)
        recent = 0.0
        for step, batch in enumerate(steps):
            progress = (epoch + step / len(steps)) / epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min((progress + 1e-3) / 0.04, (1 - progress) / 0.7, 1)
            rows = rows_of(batch)
            sentence = torch.from_numpy(units.sentence[rows])
            loss = targets.loss(teacher(batch)[0], torch.from_numpy(wanted[rows]).float(), sentence, teacher.links)
            optimiser.zero_grad()
            (loss / _BATCH_PIECES).backward()
            nn.utils.clip_grad_norm_([*groups[0], *groups[1]], 1.0, foreach=True)
            optimiser.step()
            recent += 0.05 * (loss.item() / len(rows) - recent)
            if step % 25 == 0:
                print(f"teacher: epoch {epoch + 1}, step {step} of {len(steps)}, loss {recent:.3f}", flush=True)
    return teacher.eval()


@torch.inference_mode()
def label(teacher: Teacher, texts: Sequence[str]) -> tuple[Array, Array]:
    """Each unit's targets, and the main axes of its state."""
    units, (mean, axes) = Reader(teacher.language)(texts), teacher.state_axes
    wanted, states = (
        np.zeros((len(units), targets.LINKS.stop), np.float16),
        np.zeros((len(units), axes.shape[1]), np.float16),
    )
    for batch in batches(teacher.stretches(texts, units), _BATCH_PIECES):
        rows, (outputs, own) = rows_of(batch), teacher(batch)
        wanted[rows] = targets.from_outputs(outputs, torch.from_numpy(units.sentence[rows]), teacher.links)
        states[rows] = (own - mean) @ axes
    return wanted, states
