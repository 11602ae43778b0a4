import random

import numpy as np
import pytest

from aspectlex.base.errors import UserError
from aspectlex.lexicon.hu_liu import hu_liu_scores
from aspectlex.lexicon.review_model import ReviewModel, train_review_model
from aspectlex.lexicon.word_files import read_word_file
from aspectlex.text.zh.seed_classifier import select_seeds
from helpers import parsed


def trained(texts, language="en", use_paper=False, stars=None):
    return train_review_model(
        parsed(texts), language, np.full(len(texts), np.nan) if stars is None else stars, use_paper
    )


def test_self_training_learns_words_that_no_list_has_and_survives_storage():
    model = trained(["Wonderful, so zibby.", "Terrible, so grolk."] * 50)
    for copy in (model, ReviewModel.from_bytes(model.to_bytes())):
        assert np.sign(copy.scores(parsed(["so zibby", "so grolk"]))[0]).tolist() == [1, -1]


def test_stars_seed_the_classifier_where_the_word_list_says_nothing():
    model = trained(["so zibby", "so grolk"] * 50, stars=np.array([5.0, 1.0] * 50))
    assert np.sign(model.scores(parsed(["zibby", "grolk"]))[0]).tolist() == [1, -1]


def test_a_corpus_of_praise_is_not_split_in_half():
    chooser = random.Random(0)
    texts = [" and ".join(chooser.sample(["great", "lovely", "superb", "blue", "round"], 3)) for _ in range(200)]
    assert trained(texts).negative_share == 0


def test_hu_and_liu_sum_the_sentences():
    texts = ["Superb and splendid and great. Dull. Not pleasant.", "It is not dreadful.", "A box."]
    assert hu_liu_scores(parsed(texts)).tolist() == [-1, 1, 0]


def test_seeds_are_what_is_negated_at_times_but_more_often_not():
    texts = ["很甲乙，丙丙"] * 30 + ["不太甲乙，丁丁"] * 10 + ["很戊己"] * 2 + ["不太戊己"] * 5
    assert select_seeds(texts) == ["甲乙"]
    assert np.sign(trained(texts, "zh", use_paper=True).scores(parsed(["丙丙", "丁丁"]))[0]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "clues.tff",
            b"type=weaksubj len=1 word1=zib pos1=adj stemmed1=n priorpolarity=positive\n"
            b"type=strongsubj len=1 word1=grolk pos1=verb stemmed1=y priorpolarity=negative\n"
            b"type=strongsubj len=1 word1=meh pos1=adj stemmed1=n priorpolarity=both\n",
            {"zib": 1, "grolk": -1},
        ),
        (
            "负面评价词语（中文）.txt",
            "中文负面评价词语\t3\r\n\r\n粗糙 \r\n难看 \r\n非常麻烦 \r\n".encode("gbk"),
            {"粗糙": -1, "难看": -1, "非常麻烦": -1},
        ),
        ("positive-words.txt", b"; a comment\n\nZib\n", {"zib": 1}),
        ("mine.csv", b"word,polarity\nzib,positive\nso so,-1\n", {"zib": 1, "so so": -1}),
        ("scores.txt", b"zib\t1.9\t0.5\t[2, 1]\ngrolk\t-0.4\t0.5\t[0, -1]\n", {"zib": 1, "grolk": -1}),
    ],
)
def test_word_lists_in_their_own_formats(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content)
    assert read_word_file(tmp_path / name) == expected


def test_a_word_list_with_no_polarity_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("zib\ngrolk\n")
    with pytest.raises(UserError, match="no polarity"):
        read_word_file(tmp_path / "words.txt")


def test_stars_that_run_against_the_words_are_not_used():
    model = trained(["Wonderful, so zibby.", "Terrible, so grolk."] * 50, stars=np.array([1.0, 5.0] * 50))
    assert np.sign(model.scores(parsed(["so zibby", "so grolk"]))[0]).tolist() == [1, -1]
