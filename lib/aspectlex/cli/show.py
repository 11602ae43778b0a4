"""`show`: what people say about a feature, and why a pair has its polarity."""

import difflib
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from aspectlex.base.errors import UserError
from aspectlex.base.terminal import printable
from aspectlex.cli.arguments import add_common
from aspectlex.outputs.report.reasons import reasons
from aspectlex.store.runs import Run
from aspectlex.text.forms import feature_forms, plain_form

Entry = dict[str, Any]
_SHOWN, _DOMAINS_SHOWN = 6, 5
_SIDES = ("positive", "negative")


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "run --domain")
    parser.add_argument("feature", nargs="?", metavar="FEATURE")
    parser.add_argument("opinion", nargs="?", metavar="OPINION")
    parser.add_argument("--product", metavar="NAME", help="a product's id, or part of its name")


def _of_feature(run: Run, table: str, features: list[str], domain: str | None) -> pa.Table:
    wanted = pc.field("feature").isin(features) & (pc.field("domain") == domain if domain else pc.scalar(True))
    return pa.Table.from_batches([batch.filter(wanted) for batch in run.batches(table)], run.schema(table))


def _verdict(row: dict[str, int]) -> str:
    praise, complaints = row["positive_sum"], row["negative_sum"]
    return f"{praise:,} praise it, {complaints:,} criticise it ({praise / (praise + complaints):.0%} positive)"


def _totals(summary: pa.Table, *keys: str) -> list[dict[str, Any]]:
    rows = summary.group_by(list(keys)).aggregate([(side, "sum") for side in _SIDES]).to_pylist()
    return sorted(rows, key=lambda row: (-row["positive_sum"] - row["negative_sum"], str(row[keys[0]])))


def _about_feature(entries: list[Entry], summary: pa.Table, product: str | None) -> Iterator[str]:
    domains = _totals(summary, "domain", "feature")
    for total in domains[:_DOMAINS_SHOWN]:
        yield f"{total['feature']} in {total['domain']}: of the reviews, {_verdict(total)}"
        own = [e for e in entries if (e["domain"], e["feature"]) == (total["domain"], total["feature"])]
        for side, label in zip(_SIDES, ("Good", "Bad"), strict=True):
            if (said := [entry for entry in own if entry["polarity"] == side][:_SHOWN]) and not product:
                yield f"  {label}: " + ", ".join(f"{entry['opinion']} ({entry['count']:,})" for entry in said)
                yield from (f"    “{entry['examples'][0]}”" for entry in said[:2] if entry["examples"])
        here = summary.filter((pc.field("domain") == total["domain"]) & (pc.field("feature") == total["feature"]))
        for row in [row for row in _totals(here, "object_id", "object") if row["object_id"]][:_SHOWN]:
            yield f"  {(row['object'] or row['object_id'])[:70]}: {_verdict(row)}"
    if len(domains) > _DOMAINS_SHOWN:
        yield f"and {len(domains) - _DOMAINS_SHOWN} more: choose with --domain"


def _about_pair(entry: Entry) -> Iterator[str]:
    yield (
        f"({entry['feature']}, {entry['opinion']}) is {entry['polarity']} in {entry['domain']}: "
        f"score {entry['score']:+.2f}, confidence {entry['confidence']:.0%}, {entry['count']:,} uses"
    )
    yield from (f"  {share:+.2f}  {reason}" for share, reason in reasons(entry["evidence"]))
    yield from (f"  “{sentence}”" for sentence in entry["examples"])


def _main_features(run: Run, domain: str | None) -> Counter[str]:
    counts = Counter[str]()
    for row in run.table("lexicon", ["domain", "feature", "count"]).to_pylist():
        counts[row["feature"]] += row["count"] * (domain in (None, row["domain"]))
    return +counts


def _lines(run: Run, args: Namespace) -> list[str]:
    if not args.feature:
        common = _main_features(run, args.domain).most_common(30)
        return ["The features that people mention most: " + ", ".join(f"{name} ({count:,})" for name, count in common)]
    synonyms = run.model.overrides.rules(args.domain or "").synonyms
    forms = [synonyms.get(form, form) for form in feature_forms(args.feature.removeprefix("the "))]
    entries = _of_feature(run, "lexicon", forms, args.domain).sort_by([("count", "descending")]).to_pylist()
    if args.opinion:
        opinion = plain_form(args.opinion)
        if entries and not (found := [entry for entry in entries if entry["opinion"] == opinion]):
            known = ", ".join(list(dict.fromkeys(entry["opinion"] for entry in entries))[:15])
            raise UserError(
                f"the lexicon has no pair ({args.feature}, {args.opinion}). For that feature it has {known}"
            )
        lines = [line for entry in found[:_DOMAINS_SHOWN] for line in _about_pair(entry)] if entries else []
    else:
        summary = _of_feature(run, "summary", forms, args.domain)
        if args.product and len(summary):
            is_named = pc.match_substring(pc.fill_null(summary["object"], ""), args.product, ignore_case=True)
            if not len(summary := summary.filter(pc.or_(is_named, pc.equal(summary["object_id"], args.product)))):
                raise UserError(f"no review of a product like {args.product!r} judges {args.feature!r}")
        lines = list(_about_feature(entries, summary, args.product))
    if not lines:
        features = _main_features(run, args.domain)
        close = [name for name, _ in features.most_common() if forms[-1] in name][:5] or difflib.get_close_matches(
            forms[0], features
        )
        raise UserError(f"no review judges {args.feature!r}" + (f". Try {', '.join(close)}" if close else ""))
    return lines


def run(args: Namespace) -> None:
    print("\n".join(map(printable, _lines(Run(args.run), args))))
