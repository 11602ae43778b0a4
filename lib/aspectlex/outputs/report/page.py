"""Gather a run's findings, and put them in one page with its script, its style and the chart library."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice, zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.applying.model import unstacked
from aspectlex.base.settings import InputSettings
from aspectlex.outputs.report import MOST_BYTES, MOST_DOMAINS, MOST_FEATURES, MOST_PRODUCTS
from aspectlex.outputs.report.findings import Row, domain_findings
from aspectlex.outputs.report.reasons import MEANINGS, main_parts
from aspectlex.outputs.report.rejects import shown_rejects
from aspectlex.outputs.report.rivals import add_rivals
from aspectlex.outputs.report.topics import add_topics
from aspectlex.store.runs import Run

_MOST_ENTRIES = 12_000
_FLIPPING_WORDS, _FEATURES_PER_SIDE, _SURE = 40, 5, 0.85
_CHANGES_SHOWN = 100


def _script_json(value: Any) -> str:
    """With no `<`, so that no review can close the script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _flips(entries: list[Row]) -> list[Row]:
    """Opinion words that are good for some features and bad for others: first those with most uses on both sides."""
    sides: dict[str, dict[str, list[Row]]] = defaultdict(lambda: {"positive": [], "negative": [], "neutral": []})
    for entry in entries:
        if entry["confidence"] >= _SURE:
            sides[entry["opinion"]][entry["polarity"]].append(entry)

    def weight(word: str) -> int:
        return min(sum(entry["count"] for entry in sides[word][side]) for side in ("positive", "negative"))

    return [
        {"opinion": word} | {side: sides[word][side][:_FEATURES_PER_SIDE] for side in ("positive", "negative")}
        for word in sorted(filter(weight, sides), key=lambda word: (-weight(word), word))[:_FLIPPING_WORDS]
    ]


def _compact(entry: Row) -> list[Any]:
    marked = zip(entry["examples"], entry["example_spans"], strict=True)
    values = (entry[name] for name in ("feature", "opinion", "polarity", "score", "confidence", "count"))
    return [*values, main_parts(entry["evidence"]), [[sentence, *spans] for sentence, spans in marked]]


def _add_lexicon(domain: Row, lexicons: list[pa.Table]) -> Iterator[list[Any]]:
    """Adds flips to the domain, and gives its entries in the order in which they deserve room."""
    table = pa.concat_tables(lexicons).sort_by(
        [("count", "descending"), ("feature", "ascending"), ("opinion", "ascending")]
    )
    plain = table.select(["feature", "opinion", "polarity", "confidence", "count"]).to_pylist()
    for place, entry in enumerate(plain):
        entry["place"] = place
    flips = _flips(plain)
    first = [entry["place"] for flip in flips for side in ("positive", "negative") for entry in flip[side]]
    domain |= {
        "pairs": len(table),
        "entries": [],
        "flips": [
            {k: v if k == "opinion" else [[e["feature"], e["count"]] for e in v] for k, v in f.items()} for f in flips
        ],
    }
    order = list(dict.fromkeys([*first, *range(min(len(table), _MOST_ENTRIES))]))
    return (
        _compact(entry)
        for batch in table.take(pa.array(order, pa.int64())).to_batches(500)
        for entry in batch.to_pylist()
    )


def report_data(run: Run, room: int) -> Row:
    """Lexicon entries are added, from each domain in turn, while the whole stays within `room` bytes."""
    by_domain: dict[str, list[Row]] = defaultdict(list)
    for row in run.table("overview").to_pylist():
        by_domain[row["domain"]].append(row)
    domains = sorted((domain_findings(*item) for item in by_domain.items()), key=lambda domain: -domain["reviews"])
    add_topics(run, domains)
    add_rivals(run, domains)
    lexicons, changes = unstacked(run.table("lexicon")), run.table("changes")
    empty, queues = run.schema("lexicon").empty_table().drop_columns(["language", "domain"]), []
    for domain in domains:
        queues.append(_add_lexicon(domain, [t for key, t in lexicons.items() if key[1] == domain["name"]] or [empty]))
        own = changes.filter(pc.equal(changes["domain"], domain["name"])).drop_columns(["language", "domain"])
        domain["changeCounts"] = Counter(own["change"].to_pylist())
        flips_first = pc.sort_indices(pc.not_equal(own["change"], "flipped"))
        domain["changes"] = own.take(flips_first[:_CHANGES_SHOWN]).to_pylist()
    data = {
        "run": run.name,
        "previous_run": run.state.previous_run,
        "counts": run.state.counts.model_dump(),
        "allDomains": len({lexicon.domain for lexicon in run.state.lexicons}),
        "limits": {"domains": MOST_DOMAINS, "features": MOST_FEATURES, "products": MOST_PRODUCTS},
        "meanings": MEANINGS,
        "rejects": shown_rejects(run, InputSettings(**run.state.settings["input"])),
        "domains": domains,
    }
    room -= len(_script_json(data).encode())
    turns = ((d, entry) for turn in zip_longest(*queues) for d, entry in zip(domains, turn, strict=True) if entry)
    for domain, entry in islice(turns, _MOST_ENTRIES):
        if (room := room - len(_script_json(entry).encode()) - 1) < 0:
            break
        domain["entries"].append(entry)
    return data


def report_page(run: Run) -> str:
    own = files("aspectlex.outputs.report")
    page, style = ((own / name).read_text("utf-8") for name in ("page.html", "page.css"))
    script = "\n".join((own / name).read_text("utf-8") for name in ("charts.js", "topics.js", "rivals.js", "views.js"))
    library = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    head = page.replace("/* style */", style)
    scripts = f"<script>{library}</script>\n<script>{script}</script>\n</body>\n</html>"
    data = _script_json(report_data(run, MOST_BYTES - len((head + scripts).encode())))
    return f'{head}<script id="data" type="application/json">{data}</script>\n{scripts}'
