"""`evaluate`. Imports are local, so that each subject loads only what it uses."""

from argparse import ArgumentParser, Namespace

from aspectlex.base.errors import UserError
from aspectlex.base.progress import Progress
from aspectlex.base.settings import load_settings
from aspectlex.cli.arguments import SPARK, add_common
from aspectlex.cli.tables import add_tables_argument, show_tables
from aspectlex.evaluation.tables import Table, plot_format, plot_lines


def add_arguments(parser: ArgumentParser) -> None:
    subjects = parser.add_subparsers(required=True, metavar="SUBJECT")

    purpose = "score a run's lexicon against labelled pairs or triplets"
    lexicon = subjects.add_parser("lexicon", help=purpose, description=purpose)
    add_common(lexicon, f"run --domain --config --set {SPARK}")
    lexicon.add_argument("labels", nargs="+", metavar="LABELS", help="the pool lexicon, for precision")
    lexicon.add_argument("--gold", nargs="+", metavar="LABELS", help="the gold lexicon, for recall (default: the pool)")
    lexicon.add_argument(
        "--experiments", action="store_true", help="compare methods, knock out terms and sweep λ, on Spark"
    )
    lexicon.add_argument("--plot", metavar="FILE", help="run the experiments and draw the sweep: .svg, .png or .pdf")
    add_tables_argument(lexicon)
    lexicon.set_defaults(evaluate=evaluate_lexicon)

    purpose = "cross-validate the aligner on labelled documents"
    alignment = subjects.add_parser("alignment", help=purpose, description=purpose)
    add_common(alignment, "documents --split --lexicon --domain --config --set")
    alignment.add_argument("--folds", type=int, default=10)
    add_tables_argument(alignment)
    alignment.set_defaults(evaluate=evaluate_alignment)


def evaluate_lexicon(args: Namespace) -> None:
    from aspectlex.applying.annotate import choose_domain
    from aspectlex.applying.model import listed_pairs
    from aspectlex.evaluation.labels import language_of_labels, measures, read_labels
    from aspectlex.store.runs import Run

    if args.plot:
        plot_format(args.plot)
    run, pool = Run(args.run), read_labels(args.labels)
    gold = read_labels(args.gold) if args.gold else pool
    language = language_of_labels(pool)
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
        from aspectlex.cli.session import session_for
        from aspectlex.evaluation.polarity import Experiments, stored_parses
        from aspectlex.evaluation.trials import LAMBDAS, SWEEP

        settings = load_settings(args.config, args.set, None if args.config else run.state.settings)
        with session_for(args) as spark, Progress().step("experiments"):
            experiments = Experiments(stored_parses(spark, run, key, settings.parse), key, settings, pool, gold)
            tables += [experiments.methods(), experiments.trials.knock_outs(), experiments.trials.sweep()]
        if args.plot:
            lines = {
                f"{name} ({term})": (SWEEP, [row[name] for row in tables[-1].rows]) for term, name in LAMBDAS.items()
            }
            plot_lines(args.plot, lines, "multiple of the set value", "F-measure", log_x=True)
    show_tables(tables, args)


def evaluate_alignment(args: Namespace) -> None:
    from aspectlex.cli.loading import labelled_documents
    from aspectlex.evaluation.alignment import CrossValidation

    documents, answers, settings = labelled_documents(args)
    with Progress().step("cross-validation"):
        tables = CrossValidation(documents, answers, args.folds).tables(settings.alignment)
    show_tables(tables, args)


def run(args: Namespace) -> None:
    args.evaluate(args)
