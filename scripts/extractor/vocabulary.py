"""The words that a student knows, each with a pretrained vector, so that it can read words that no label holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from aspectlex.base.arrays import Array, shifted
from aspectlex.text.extractor.network import HINT_ROWS, embedding_rows
from aspectlex.text.extractor.units import Units, keys_of
from aspectlex.text.tokens import word_hash
from extractor.reading import Reader
from extractor.teacher import RECIPES, principal_axes

SENTENCE_MODELS = {
    "en": "sentence-transformers/all-MiniLM-L12-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
PART_WIDTH = 160
_DICTIONARY_WORDS = 36_000


@dataclass
class KnownWords:
    keys: Array
    rows: Array
    vectors: Tensor
    """For the rows from `HINT_ROWS` on."""
    nouns: list[str]

    def rows_of(self, keys: Array) -> Array:
        return embedding_rows(keys, self.keys, self.rows)


def _reduced(vectors: Tensor) -> Tensor:
    vectors = functional.normalize(vectors.float())
    mean, axes = principal_axes(vectors[::4], PART_WIDTH)
    return (vectors - mean) @ axes


@torch.inference_mode()
def _sentence_vectors(words: Sequence[str], name: str) -> Tensor:
    pieces = AutoTokenizer.from_pretrained(name)(list(words), truncation=True, max_length=8)["input_ids"]
    model, lengths = AutoModel.from_pretrained(name, dtype=torch.bfloat16), torch.tensor(list(map(len, pieces)))
    vectors = torch.zeros(len(words), model.config.hidden_size)
    for length in lengths.unique():
        for chosen in torch.nonzero(lengths == length)[:, 0].split(512):
            vectors[chosen] = model(torch.tensor([pieces[i] for i in chosen])).last_hidden_state.mean(1).float()
    return vectors


@torch.inference_mode()
def _input_vectors(words: Sequence[str], name: str) -> Tensor:
    """The mean of the teacher's own embeddings of each word's pieces. They tell antonyms apart better."""
    tokenizer, table = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).get_input_embeddings()
    pieces = tokenizer([" " + word for word in words], add_special_tokens=False)["input_ids"]
    offsets = torch.tensor([0, *map(len, pieces[:-1])]).cumsum(0)
    return functional.embedding_bag(torch.tensor([p for own in pieces for p in own]), table.weight, offsets)


def _general_words(reader: Reader, units: Units) -> tuple[list[str], list[str]]:
    """The words of a general dictionary, commonest first, and the nouns that may stand in for features."""
    if reader.language.code == "zh":
        entries = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
        entries = [e for e in sorted(entries, key=lambda e: -int(e[1])) if e[2] not in ("nr", "nrfg", "ns", "nt", "m")]
        common = entries[:_DICTIONARY_WORDS]
        return [word for word, _, _ in common], [word for word, _, tag in common if tag in ("n", "vn")]
    pieces = AutoTokenizer.from_pretrained(SENTENCE_MODELS["en"]).get_vocab()
    words = [word for word in sorted(pieces, key=pieces.get) if word.isalpha() and word.isascii()]
    texts = np.array(reader.table.texts, object)
    follows_article = shifted(np.isin(texts, ["the", "their", "no"])[units.ids], 1)
    ends_phrase = shifted(np.isin(texts, ["is", "was", "are", "were", "of", "."])[units.ids], -1)
    return words, sorted(set(texts[units.ids[follows_article & ends_phrase]]) & set(words))


def known_words(reader: Reader, texts: Sequence[str]) -> KnownWords:
    language, units = reader.language, reader(texts)
    uses: Counter[str] = Counter()
    unit_uses = np.bincount(units.ids[units.token != shifted(units.token, 1)], minlength=len(reader.table.texts))
    word_of_key = {word_hash(word): word for word in reader.words}
    for key, count in zip(reader.table.codes[:, 0].tolist(), unit_uses.tolist(), strict=False):
        uses[word_of_key[key]] += count
    general, nouns = _general_words(reader, units)
    words = list(dict.fromkeys([word for word, count in uses.most_common() if count >= 3] + general))
    words = [word for word in words if word]

    spelt = [language.unit_spellings(word, word) for word in words]
    characters = {unit.character: unit.text[:1] for own in spelt for unit in own if unit.character}
    rows = {word_hash(key): row for row, key in enumerate([*words, *characters], HINT_ROWS)}
    for row, own in enumerate(spelt, HINT_ROWS):  # the commonest word takes a loose spelling
        if own[0].loose_word:
            rows.setdefault(int(keys_of(own)[0, 1]), row)

    entries = [*words, *characters.values()]
    parts = (
        _sentence_vectors(entries, SENTENCE_MODELS[language.code]),
        _input_vectors(entries, RECIPES[language.code].model),
    )
    is_character = (torch.arange(len(entries)) >= len(words))[:, None] * 4.0
    keys, key_rows = np.array(sorted(rows.items())).T
    vectors = torch.cat([*map(_reduced, parts), is_character], 1)
    return KnownWords(keys.astype(np.uint32), key_rows.astype(np.int32), vectors, nouns)
