"""`report`."""

from argparse import ArgumentParser, Namespace

from aspectlex.base.writing import write_lines
from aspectlex.cli.arguments import add_common
from aspectlex.outputs.report.page import report_page
from aspectlex.store.layout import REPORT
from aspectlex.store.runs import Run


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "run")
    parser.add_argument("--to", metavar="FILE.html", help="(default: report.html in the run's folder)")


def run(args: Namespace) -> None:
    run = Run(args.run)
    write_lines(to := args.to or f"{run.location}/{REPORT}", [report_page(run)])
    print(f"Wrote {to}")
