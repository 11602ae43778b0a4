"""Labelled texts: the labelled reviews, the requests among them, and the model-written sentences."""

import csv
import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

type Span = tuple[int, int]

_HERE = Path(__file__).parent
_SIGNS = {"positive": 1, "negative": -1, "neutral": 0, "+": 1, "-": -1, "0": 0}


@dataclass
class Label:
    feature: Span | None
    opinion: Span
    sign: int
    negated: bool = False
    elsewhere: bool = False
    request: bool = False


@dataclass
class Example:
    text: str
    labels: list[Label] = field(default_factory=list)
    knows_requests: bool = True


def read_rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labelled_reviews(data: Path, language: str, split: str, with_requests: bool = False) -> list[Example]:
    examples = {}
    for row in read_rows(data / "labelled" / f"{language}.jsonl.gz"):
        if row["split"] == split:
            labels = [
                Label(t["feature_span"], t["opinion_span"], _SIGNS[t["polarity"]], t["negated"], t["other"])
                for t in row["triplets"]
            ]
            examples[row["review_id"]] = Example(row["text"], labels, with_requests)
    for review_id, requests in _requests(language).items() if with_requests else ():
        for request in requests:
            _add_request(examples[review_id].labels, request)
    return list(examples.values())


def _requests(language: str) -> dict[str, list[Label]]:
    requests = defaultdict(list)
    with (_HERE / "requests.csv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            if row["language"] == language:
                feature = (int(row["feature_start"]), int(row["feature_end"])) if row["feature_start"] else None
                opinion = int(row["opinion_start"]), int(row["opinion_end"])
                requests[row["review_id"]].append(Label(feature, opinion, 0, request=True))
    return requests


def _add_request(labels: list[Label], request: Label) -> None:
    same = [label for label in labels if tuple(label.opinion) == request.opinion]
    for label in same:
        label.request = True
    if not same:
        labels.append(request)


def written_sentences(language: str, folders: str = ".") -> list[Example]:
    """A line is a text, a tab, and labels such as `battery|last|-!; _|love|+`, in the order of their opinions.

    Only the student reads those in `written/student`, since the teacher takes a hundred times as long over a line.
    """
    paths = sorted((_HERE / "written").glob(f"{folders}/{language}_*.tsv"))
    return [_written(line) for path in paths for line in path.read_text("utf-8").splitlines() if line]


def _written(line: str) -> Example:
    text, _, notation = line.partition("\t")
    example, position = Example(text.replace("\\n", "\n")), 0
    for feature, opinion, marks in re.findall(r"(?:^|; )([^|]+)\|([^|]+)\|([-+0][!@?]*)", notation):
        places = _places(opinion, example.text)
        named = [] if feature == "_" else _places(feature, example.text)
        opinion_span = next((span for span in places if span[0] >= position), places[0])
        position = opinion_span[0]
        apart = [span for span in named if span[1] <= opinion_span[0] or span[0] >= opinion_span[1]]
        feature_span = min(apart, key=lambda span: abs(sum(span) - sum(opinion_span)), default=None)
        example.labels.append(Label(feature_span, opinion_span, _SIGNS[marks[0]], *(flag in marks for flag in "!@?")))
    return example


def _places(words: str, text: str) -> list[Span]:
    """Where the words stand whole, or failing that, inside others."""
    patterns = (rf"(?<![A-Za-z]){re.escape(words)}(?![A-Za-z])", re.escape(words))
    return next(filter(None, ([match.span() for match in re.finditer(p, text)] for p in patterns)), [])
