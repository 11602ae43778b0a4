"""`evaluate` and `ratings`. Imports are local, so that a command loads only what it uses."""

import json
from argparse import Namespace

from aspectlex.config import load_settings
from aspectlex.errors import UserError
from aspectlex.evaluation.tables import Table, plot_format, plot_lines
from aspectlex.progress import Progress
from aspectlex.writing import replacing


def _show(tables: list[Table], args: Namespace) -> None:
    print("\n".join(map(str, tables)), end="")
    if args.to:
        with replacing(args.to) as scratch:
            scratch.write_text(
                json.dumps({table.title: table.rows for table in tables}, ensure_ascii=False, indent=2), "utf-8"
            )


def evaluate_lexicon(args: Namespace) -> None:
    from aspectlex.annotate import choose_domain
    from aspectlex.evaluation.labels import measures, read_labels
    from aspectlex.model import listed_pairs
    from aspectlex.store.runs import Run

    if args.plot:
        plot_format(args.plot)
    run, pool = Run(args.run), read_labels(args.labels)
    gold = read_labels(args.gold) if args.gold else pool
    language = "en" if 2 * sum(feature.isascii() for feature, _ in pool) > len(pool) else "zh"
    key = language, choose_domain(run.model, args.domain) or ""
    if key not in run.model.lexicons:
        there = ", ".join(map("/".join, sorted(run.model.lexicons)[:20]))
        raise UserError(f"the labels are in {language}, and the run's lexicons are {there}: choose one with --domain")
    lexicon = {
        (e["feature"], e["opinion"]): e["sign"] for e in listed_pairs(run.model.lexicon(key).nodes.table).to_pylist()
    }
    sizes = {
        "pairs": len(lexicon),
        "in the pool": sum(bool(lexicon.get(pair)) for pair in pool),
        "gold pairs": len(gold),
    }
    tables = [Table(f"The run's lexicon {'/'.join(key)}", [sizes | measures(lexicon, pool, gold)])]
    if args.experiments or args.plot:
        from aspectlex.commands.refresh import session_for
        from aspectlex.evaluation.polarity import LAMBDAS, SWEEP, Experiments, stored_parses

        settings = load_settings(args.config, args.set, None if args.config else run.manifest["settings"])
        with session_for(args) as spark, Progress().step("experiments"):
            experiments = Experiments(stored_parses(spark, run, key), key, settings, pool, gold)
            tables += [experiments.methods(), experiments.knock_outs(), experiments.sweep()]
        if args.plot:
            lines = {
                f"{name} ({term})": (SWEEP, [row[name] for row in tables[-1].rows]) for term, name in LAMBDAS.items()
            }
            plot_lines(args.plot, lines, "multiple of the set value", "F-measure", log_x=True)
    _show(tables, args)


def evaluate_alignment(args: Namespace) -> None:
    from aspectlex.commands.apply import labelled_documents
    from aspectlex.evaluation.alignment import CrossValidation

    documents, answers, settings = labelled_documents(args)
    with Progress().step("cross-validation"):
        tables = CrossValidation(documents, answers, args.folds).tables(settings.alignment)
    _show(tables, args)


def ratings(args: Namespace) -> None:
    from aspectlex.evaluation.ratings import RatingStudy
    from aspectlex.reading.local import LocalReviews

    if args.plot:
        plot_format(args.plot)
    settings = load_settings(args.config, args.set)
    reviews = LocalReviews.of_files(args.inputs, settings.input)

    with Progress(lambda: f"({reviews.account.used:,} reviews)").step("ratings"):
        study = RatingStudy.of(reviews, settings)
    print(*reviews.account.lines(), "", sep="\n")
    _show(study.tables(), args)
    if args.plot:
        if not (curves := study.user_curves()):
            raise UserError("no review has a `user_id`, so there is no per-user curve to plot")
        lines = {
            name: ([100 * (i + 1) / len(curve) for i in range(len(curve))], curve) for name, curve in curves.items()
        }
        plot_lines(args.plot, lines, "% of users", "share of the user's ratings with 4+ stars")
