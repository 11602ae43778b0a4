"""Make a language's shipped word vectors from a sentence encoder. Needs torch and transformers.

    python scripts/make_word_vectors.py en CORPUS.jsonl.gz...

Each word starts as the encoder's vector of the word alone. The vectors then move, by ridge regression, so that the sum
over a clause's words gives the encoder's vector of the clause. So they take the senses that reviews use, and a word
that adds little to a clause's meaning becomes short.
"""

import gzip
import json
import re
from argparse import ArgumentParser
from collections import Counter
from importlib import import_module
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from transformers import AutoModel, AutoTokenizer

from aspectlex.base.arrays import Array, bounds_of
from aspectlex.text.forms import plain_form
from aspectlex.text.tokens import Kind

ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L12-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
WORD = {"en": re.compile(r"[a-z][a-z0-9]{1,19}|[ai]"), "zh": re.compile(r"[\u4e00-\u9fff]{1,6}|[a-z]{2,12}")}
SPACE = {"en": " ", "zh": ""}
CLAUSES = {"en": 100_000, "zh": 36_000}
REVIEWS_PER_CORPUS = 15_000
LEAST_USES = 4
WIDTH = 128
RIDGE = 1.0
ITERATIONS = 25
Clause = tuple[str, ...]


def clauses_of(paths: list[str], language: str) -> list[Clause]:
    found: dict[Clause, None] = {}
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts = [json.loads(line)["text"][:600] for line in islice(lines, REVIEWS_PER_CORPUS)]
        tokens = import_module(f"aspectlex.text.{language}.tokenizer").Tokenizer()(texts)
        words, opens = tokens.words(), tokens.opens_sentence | (tokens.kinds == Kind.PAUSE)
        for start, end in pairwise([*np.flatnonzero(opens).tolist(), len(words)]):
            found[tuple(word for word in words[start:end] if word.isalnum())] = None
    return [clause for clause in found if 2 <= len(clause) <= 12]


def vocabulary_of(clauses: list[Clause], language: str) -> list[str]:
    """The corpora's common words, and the encoder's own, which cover the domains that the corpora lack."""
    uses = Counter(word for clause in clauses for word in clause)
    pieces = {plain_form(piece.lstrip("▁")) for piece in AutoTokenizer.from_pretrained(ENCODERS[language]).get_vocab()}
    own = {piece for piece in pieces if piece.isascii() == (language == "en")}
    common = {word for word, count in uses.items() if count >= LEAST_USES}
    return sorted(filter(WORD[language].fullmatch, own | common))


def covering(clauses: list[Clause], words: set[str], count: int) -> list[Clause]:
    """Clauses that show each word as often as the count allows."""
    order = np.random.default_rng(0).permutation(len(clauses)).tolist()
    chosen: dict[Clause, None] = {}
    shown = Counter[str]()
    for wanted in (4, 10, 20, 40, 80, 160, 320):
        for clause in map(clauses.__getitem__, order):
            if len(chosen) < count and clause not in chosen and any(shown[w] < wanted for w in clause if w in words):
                chosen[clause] = None
                shown.update(clause)
    return list(chosen)


@torch.inference_mode()
def encoded(texts: list[str], language: str) -> Array:
    encoder = AutoModel.from_pretrained(ENCODERS[language], dtype=torch.bfloat16).eval()
    pieces = AutoTokenizer.from_pretrained(ENCODERS[language])(texts)["input_ids"]
    lengths, vectors = np.array(list(map(len, pieces))), np.zeros((len(texts), encoder.config.hidden_size), np.float32)
    for length in np.unique(lengths):  # equal lengths need no padding
        rows = np.flatnonzero(lengths == length)
        for batch in np.split(rows, range(1024 // length, len(rows), 1024 // length)):
            states = encoder(torch.tensor([pieces[row] for row in batch])).last_hidden_state
            vectors[batch] = states.float().mean(dim=1).numpy()
    return unit(vectors)


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def fitted(words: list[str], alone: Array, clauses: list[Clause], targets: Array) -> Array:
    """Minimise |XW − Y|² + RIDGE |W − W₀|² by conjugate gradients. X holds each clause's words, over its length."""
    alone, targets = alone - alone.mean(axis=0), targets - targets.mean(axis=0)
    spread, axes = np.linalg.eigh(targets.T @ targets / len(targets) + alone.T @ alone / len(alone))
    # Partly whitened, so that the few axes that part one corpus from another do not drown the rest.
    basis = axes[:, -WIDTH:] / spread[-WIDTH:] ** 0.25
    alone, targets = unit(alone @ basis), unit(targets @ basis)
    number = {word: place for place, word in enumerate(words)}
    known = [[number[word] for word in clause if word in number] for clause in clauses]
    columns = np.concatenate(known).astype(np.int64)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, bounds_of(map(len, known))))
    counts.resize(len(clauses), len(words))
    start = alone / (1 + 300 * counts.sum(axis=0) / len(columns))[:, None]
    design = sparse.diags_array(1 / np.linalg.norm(counts @ start, axis=1).clip(0.5)) @ counts

    diagonal = (design.power(2).sum(axis=0) + RIDGE)[:, None]
    vectors, residual = start.copy(), design.T @ (targets - design @ start)
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(ITERATIONS):
        moved = design.T @ (design @ direction) + RIDGE * direction
        step = size / (direction * moved).sum(axis=0)
        vectors, residual = vectors + step * direction, residual - step * moved
        before, size = size, (residual * residual / diagonal).sum(axis=0)
        direction = residual / diagonal + size / before * direction
    print(f"Mean cosine with the encoder: {(unit(design @ vectors + 1e-9) * targets).sum(axis=1).mean():.3f}")
    return vectors


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=ENCODERS)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--cache", type=Path, help="a .npy file that keeps the encoder's output")
    args = parser.parse_args()
    clauses = clauses_of(args.corpora, args.language)
    words = vocabulary_of(clauses, args.language)
    clauses = covering(clauses, set(words), CLAUSES[args.language])
    print(f"{len(words):,} words, {len(clauses):,} clauses", flush=True)
    if args.cache and args.cache.exists():
        found = np.load(args.cache)
    else:
        found = encoded([*words, *map(SPACE[args.language].join, clauses)], args.language)
        if args.cache:
            np.save(args.cache, found)
    vectors = fitted(words, found[: len(words)], clauses, found[len(words) :])
    # Steps of 1/64 lose nothing that matters, and compress well.
    np.savez_compressed(
        Path(__file__).parent.parent / "lib/aspectlex/text" / args.language / "word_vectors.npz",
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        vectors=np.rint(vectors * 64).clip(-127, 127).astype(np.int8),
    )


if __name__ == "__main__":
    main()
