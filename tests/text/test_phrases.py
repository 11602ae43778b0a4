import random

from aspectlex.text.phrases import PhraseIndex
from aspectlex.text.words import Words


def test_the_phrase_index_agrees_with_brute_force():
    chooser, words = random.Random(0), ["ab", "cd", "ef", "gh"]
    phrases = sorted({" ".join(chooser.choices(words, k=chooser.randint(2, 3))) for _ in range(12)})
    index = PhraseIndex(phrases)
    phrase_numbered = dict(zip(index.numbers.tolist(), phrases, strict=True))
    texts = [" ".join(chooser.choices(words, k=12)) for _ in range(50)]
    for text, found in zip(texts, index.find(texts), strict=True):
        expected, start = [], 0
        while start < len(text):
            longest = max((phrase for phrase in phrases if text.startswith(phrase, start)), key=len, default="")
            expected += [(start, longest)] if longest else []
            start += len(longest) + 1 if longest else 3
        assert [(start, phrase_numbered[number]) for start, _, number in found] == expected


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    assert PhraseIndex(["my old"]).find(["oh my", "old hat", "My  old", "MY-OLD"]) == [[], [], [], [(0, 6, 0)]]


def test_a_word_is_a_run_of_letters_or_one_unspaced_character():
    words = Words(["It's 5G, 很好 快"])
    assert [words.text[start:end] for start, end in zip(words.starts, words.ends, strict=True)] == [
        *["It", "s", "5G"],
        *"很好快",
    ]
    assert words.ends_clause.tolist() == [False, False, True, False, True, True]
