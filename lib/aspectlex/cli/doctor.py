"""`doctor`."""

from argparse import ArgumentParser, Namespace

from aspectlex.base.settings import load_settings
from aspectlex.cli.arguments import SPARK, add_common
from aspectlex.cli.session import session_for
from aspectlex.spark.doctor import check_driver, check_executors, inspect

_DOCTOR_SECONDS = 120


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, f"--config --set {SPARK}")


def run(args: Namespace) -> None:
    def show(title: str, found: dict[str, str]) -> None:
        print(f"{title}: {', '.join(f'{name} {value}' for name, value in found.items())}", flush=True)

    parser = load_settings(args.config, args.set).parse
    with session_for(args) as spark:
        show("Spark", check_driver(spark))
        show("Driver", inspect(parser))
        for host, found in check_executors(spark, parser, _DOCTOR_SECONDS).items():
            show(f"Executors on {host}", found)
    print("The parsers and the solver work on the driver and on the executors")
