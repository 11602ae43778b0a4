"""`ratings`."""

from argparse import ArgumentParser, Namespace

from aspectlex.base.errors import UserError
from aspectlex.base.progress import Progress
from aspectlex.base.settings import load_settings
from aspectlex.cli.arguments import add_common
from aspectlex.cli.tables import add_tables_argument, show_tables
from aspectlex.evaluation.ratings import RatingStudy
from aspectlex.evaluation.tables import plot_format, plot_lines
from aspectlex.reading.local import LocalReviews


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "inputs --config --set")
    parser.add_argument("--plot", metavar="FILE", help="draw the per-user curve: .svg, .png or .pdf")
    add_tables_argument(parser)


def run(args: Namespace) -> None:
    if args.plot:
        plot_format(args.plot)
    settings = load_settings(args.config, args.set)
    reviews = LocalReviews.of_files(args.inputs, settings.input)

    with Progress(lambda: f"({reviews.account.used:,} reviews)").step("ratings"):
        study = RatingStudy.of(reviews, settings)
    print(*reviews.account.lines(), "", sep="\n")
    show_tables(study.tables(), args)
    if args.plot:
        if not (curves := study.user_curves()):
            raise UserError("no review has a `user_id`, so there is no per-user curve to plot")
        lines = {
            name: ([100 * (i + 1) / len(curve) for i in range(len(curve))], curve) for name, curve in curves.items()
        }
        plot_lines(args.plot, lines, "% of users", "share of the user's ratings with 4+ stars")
