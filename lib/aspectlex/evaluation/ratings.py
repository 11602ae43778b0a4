"""The polarity paper's section 5.2 for any corpus: how far stars can be trusted to say what the text says."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.applying.model import by_lexicon
from aspectlex.base.errors import UserError
from aspectlex.base.settings import Settings
from aspectlex.evaluation.tables import Table, share
from aspectlex.lexicon.review_model import GOOD_STARS, ReviewModel, train_review_model
from aspectlex.reading.local import LocalReviews
from aspectlex.text.parses import Parses
from aspectlex.text.parsing import with_parse_columns

OVERALL = "overall"
_SHOWN = 10
_EXCERPT = 100
_USER_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


def _classifiers(batches: Iterable[pa.RecordBatch], settings: Settings) -> dict[str, ReviewModel]:
    """One for each language, from the text of a sample. Stars must not seed what they are compared with."""
    samples: dict[str, pa.Table] = {}
    for batch in batches:
        for (language, _), _, rows in by_lexicon(batch):
            drawn = pa.table(rows).select(["digest", "language", "title", "text"])
            pooled = pa.concat_tables([samples[language], drawn]) if language in samples else drawn
            samples[language] = pooled.take(pc.sort_indices(pooled["digest"])[: settings.reviews.sample_size])
    parsed = {k: with_parse_columns(s.combine_chunks().to_batches()[0], settings.parse) for k, s in samples.items()}
    use_paper = settings.reviews.classifier == "paper"
    return {
        k: train_review_model(Parses(batch), k, np.full(len(batch), np.nan), use_paper) for k, batch in parsed.items()
    }


@dataclass
class RatingStudy:
    reviews: pd.DataFrame
    """`user_id`, `label` and the text's `score`, a row per review."""
    stars: pd.DataFrame
    """The same rows: a column for the overall rating, then one for each sub-aspect."""
    contradictions: pd.DataFrame

    @classmethod
    def of(cls, batches: LocalReviews, settings: Settings) -> RatingStudy:
        """Makes two passes over the batches."""
        classifiers, reviews, stars, worst = _classifiers(batches, settings), [], [], []
        batches.account.check()
        for batch in batches:
            for (language, _), _, rows in by_lexicon(with_parse_columns(batch, settings.parse)):
                frame = rows.select(["review_id", "user_id", "label", "rating"]).to_pandas()
                frame["score"] = classifiers[language].review_scores(Parses(rows))
                frame["text"] = pc.utf8_slice_codeunits(
                    pc.coalesce(rows["text"], rows["title"]), 0, _EXCERPT
                ).to_pylist()
                frame["clash"] = -frame["score"] * (frame["rating"] - 3) / 2
                sub_ratings = pd.DataFrame(
                    [dict(pairs or []) for pairs in rows["sub_ratings"].to_pylist()], frame.index
                )
                stars.append(sub_ratings.add_prefix("sub: ").assign(**{OVERALL: frame["rating"]}))
                reviews.append(frame[["user_id", "label", "score"]])
                worst.append(frame[frame["clash"] > 0].nlargest(_SHOWN, "clash"))
        all_stars = pd.concat(stars, ignore_index=True).dropna(axis=1, how="all").sort_index(axis=1)
        if all_stars.columns.empty:
            raise UserError("no review has a `rating` or `sub_ratings`")
        return cls(pd.concat(reviews, ignore_index=True), all_stars, pd.concat(worst).nlargest(_SHOWN, "clash"))

    def distributions(self) -> Table:
        rows = []
        for name, column in self.stars.items():
            given = column.dropna()
            whole = np.floor(given).clip(1, 5)
            rows.append(
                {"rating": name, "reviews": len(given)}
                | {f"{stars}★": float((whole == stars).mean()) for stars in range(1, 6)}
                | {"μ": float(given.mean()), "cv": share(given.std(ddof=0), given.mean())}
            )
        return Table("Rating distributions (figure 2 and table 2); half stars count as the star below", rows)

    def user_curves(self) -> dict[str, list[float]]:
        """Figure 3: each user's share of ratings of four stars or more, in descending order."""
        shares = (
            (self.stars >= GOOD_STARS).astype(float).where(self.stars.notna()).groupby(self.reviews["user_id"]).mean()
        )
        return {str(name): sorted(column.dropna(), reverse=True) for name, column in shares.items() if column.count()}

    def users(self) -> Table:
        rows = [
            {"rating": name, "users": len(curve)} | {f"at {at:.0%}": curve[int(at * len(curve))] for at in _USER_SHARES}
            for name, curve in self.user_curves().items()
        ]
        return Table("A user's share of 4+ stars, along the users in descending order (figure 3)", rows)

    def labelling(self) -> Table:
        overall = self.stars.get(OVERALL, pd.Series(np.nan, self.stars.index))
        margins = {
            "overall rating": overall - GOOD_STARS,
            "normalised per user": (overall - overall.groupby(self.reviews["user_id"]).transform("mean")).round(9),
            "sub-aspect ratings": self.stars.drop(columns=OVERALL, errors="ignore").mean(axis=1) - GOOD_STARS,
            "text classifier": self.reviews["score"],
        }
        label, rows = self.reviews["label"].astype("string").str.lower(), []
        for method, margin in margins.items():
            known = margin.notna() & label.isin(["positive", "negative"])
            right, classes = (margin[known] >= 0) == (label[known] == "positive"), label[known]
            by_class = {
                side: share(right[classes == side].sum(), (classes == side).sum()) for side in ("positive", "negative")
            }
            rows.append(
                {"method": method, "reviews": int(known.sum()), **by_class, "all": share(right.sum(), len(right))}
            )
        return Table(
            "Agreement with the `label` column, by class (table 3)", rows if any(row["reviews"] for row in rows) else []
        )

    def tables(self) -> list[Table]:
        clashes = self.contradictions[["review_id", "rating", "score", "text"]].to_dict("records")
        tables = [
            self.distributions(),
            self.users(),
            self.labelling(),
            Table("Stars that most contradict their text", clashes),
        ]
        return [table for table in tables if table.rows]
