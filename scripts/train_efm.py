"""Prove the Cornac export by training Cornac's EFM on it. Needs `pip install cornac`, and nothing of aspectlex.

aspectlex export OUT --format cornac --to FOLDER
python scripts/train_efm.py FOLDER
"""

import sys
from pathlib import Path
from urllib.parse import unquote

import cornac


def main(folder: Path) -> None:
    reader = cornac.data.Reader()
    ratings = reader.read(str(folder / "rating.txt"), fmt="UIR", sep=",")
    sentiment = reader.read(str(folder / "sentiment.txt"), fmt="UITup", sep=",", tup_sep=":")
    triples = [triple for _, _, own in sentiment for triple in own]
    if any(len(triple) != 3 for triple in triples) or len({row[:2] for row in sentiment}) != len(sentiment):
        sys.exit("Cornac misread the export, or would overwrite a line of it")
    odd = sorted({name for feature, _, _ in triples if {":", ","} & set(name := unquote(feature))})
    print(f"{len(ratings):,} ratings, {len(triples):,} opinions; features with a separator in them: {odd[:10]}")
    split = cornac.eval_methods.RatioSplit(
        ratings, test_size=0.2, exclude_unknowns=True, seed=0, sentiment=cornac.data.SentimentModality(data=sentiment)
    )
    model = cornac.models.EFM(max_iter=50, seed=0, verbose=False)
    result, _ = split.evaluate(model, [cornac.metrics.RMSE(), cornac.metrics.AUC()], user_based=False)
    print({name: round(float(value), 3) for name, value in result.metric_avg_results.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
