"""`refresh`, `demo` and `doctor`: the commands that run on Spark."""

import json
import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import partial
from importlib.resources import as_file, files
from typing import TYPE_CHECKING, Any

from aspectlex.config import load_settings
from aspectlex.errors import UNEXPECTED, UserError
from aspectlex.locations import LocalFiles, absolute, files_under, is_local
from aspectlex.passwords import without_passwords
from aspectlex.stages.session import spark_session, start_java

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_LEXICONS_SHOWN = 10
_SUMMARY_KEYS = ("run", "previous_run", "location", "counts", "columns", "lexicons", "reused", "seconds")
_DOCTOR_SECONDS = 120
_LONG_JOB_BYTES = 150 << 20


def _spark_settings(args: Namespace) -> dict[str, str]:
    if wrong := [setting for setting in args.conf if "=" not in setting]:
        raise UserError(f"--conf takes KEY=VALUE, not {wrong[0]!r}")
    jars = {"spark.jars": args.jars, "spark.driver.extraClassPath": args.jars.replace(",", ":")} if args.jars else {}
    return jars | dict(setting.split("=", 1) for setting in args.conf)


def session_for(args: Namespace, metastore: bool = False) -> AbstractContextManager["SparkSession"]:
    return spark_session(args.master, _spark_settings(args), metastore)


def _outcome(state: dict[str, Any], args: Namespace) -> Iterator[str]:
    from aspectlex.reading.account import listing
    from aspectlex.store.runs import REPORT

    counts, lexicons = state["counts"], state["lexicons"]
    if args.stage in (None, "parse"):
        yield f"Parsed {counts['parsed']:,} of the corpus's {counts['corpus']:,} reviews"
    if args.stage in (None, "learn"):
        if counts.get("copies"):
            yield f"Copies of other reviews, which do not count in the lexicon: {counts['copies']:,}"
        for lexicon in lexicons[:_LEXICONS_SHOWN]:
            name = f"{lexicon['language']}/{lexicon['domain']}"
            yield f"Lexicon {name}: {listing(lexicon['pairs'])} pairs for {lexicon['reviews']:,} reviews"
        if len(lexicons) > _LEXICONS_SHOWN:
            yield f"and {len(lexicons) - _LEXICONS_SHOWN:,} smaller lexicons"
        if stopped := sum(not lexicon["solver"]["converged"] for lexicon in lexicons if lexicon["solver"]):
            yield f"The solver stopped at solver.max_iterations, unconverged, on {stopped} of {len(lexicons)} lexicons"
    if args.stage in (None, "publish"):
        yield f"Aligned {counts['mentions']:,} mentions. Run {state['run']} is now current in {args.out}"
        yield f"Report: {state['location']}/{REPORT}"
    else:
        yield f"Run {state['run']} has finished its {args.stage} stage"


def _may_be_long(inputs: list[str]) -> bool:
    """What is not a local file cannot be measured before Spark starts."""
    local = LocalFiles()
    with suppress(OSError):  # the reader will say what is wrong
        found = [local.matches(absolute(name)) if is_local(absolute(name)) else [] for name in inputs]
        sizes = (entry.size for matches in found for match in matches for entry in files_under(local, match))
        return not all(found) or sum(sizes) >= _LONG_JOB_BYTES
    return False


def _refresh(args: Namespace, state: dict[str, Any]) -> None:
    # The JVM starts while Python imports the rest.
    started = start_java(args.master, _spark_settings(args), _may_be_long(args.inputs))
    from aspectlex.lexicon.overrides import read_overrides
    from aspectlex.reading.products import read_products
    from aspectlex.refresh import check_request, refresh
    from aspectlex.refreshing.job import Request
    from aspectlex.schemas import STAGES
    from aspectlex.stages.hadoop import qualified
    from aspectlex.stages.sources import CATALOG_PREFIX
    from aspectlex.store.runs import Run

    started.result()
    with session_for(args, bool(args.publish) or any(name.startswith(CATALOG_PREFIX) for name in args.inputs)) as spark:
        frozen = Run(qualified(spark, args.lexicon)) if args.lexicon else None
        settings = load_settings(args.config, args.set, frozen.inherited_settings() if frozen else None)
        request = Request(
            args.inputs,
            args.out,
            settings,
            read_products(args.products, settings.input),
            read_overrides(args.overrides) if args.overrides else None,
            frozen,
            append=args.append,
            force=args.force,
            database=args.publish,
            stages=[args.stage] if args.stage else STAGES,
            tell=partial(print, flush=True),
        )
        check_request(request)
        refresh(spark, request, state)
    print(without_passwords("\n".join(_outcome(state, args))))


def refresh(args: Namespace) -> None:
    state: dict[str, Any] = {}
    result: dict[str, Any] = {
        "status": "staged" if args.stage not in (None, "publish") else "published",
        "exit_code": 0,
    }
    try:
        _refresh(args, state)
    except BaseException as error:
        status, code = (error.status, error.exit_code) if isinstance(error, UserError) else ("failed", UNEXPECTED)
        result = {"status": status, "exit_code": code, "error": without_passwords(str(error))[:2000]}
        raise
    finally:
        if args.summary:
            from aspectlex.writing import write_lines

            result |= {name: state[name] for name in _SUMMARY_KEYS if name in state}
            write_lines(args.summary, [without_passwords(json.dumps(result, ensure_ascii=False))])


def demo(args: Namespace) -> None:
    from aspectlex.cli import parsed_arguments

    sample = files("aspectlex.demo")
    with as_file(sample / "reviews.jsonl") as reviews, as_file(sample / "products.csv") as products:
        options = [f"--out={args.out}", f"--products={products}", "--set=input.domain_column=category"]
        refresh(parsed_arguments(["refresh", f"file:{reviews}", *options]))
    from aspectlex.demo.showcase import highlights
    from aspectlex.store.runs import Run

    print("\n".join(highlights(Run(args.out))))
    print(f"\nNext: open the report, or try: aspectlex show {shlex.quote(args.out)} speaker")


def doctor(args: Namespace) -> None:
    from aspectlex.stages.doctor import check_driver, check_executors, inspect

    def show(title: str, found: dict[str, str]) -> None:
        print(f"{title}: {', '.join(f'{name} {value}' for name, value in found.items())}", flush=True)

    parser = load_settings(args.config, args.set).parse.english_parser
    with session_for(args) as spark:
        show("Spark", check_driver(spark))
        show("Driver", inspect(parser))
        for host, found in check_executors(spark, parser, _DOCTOR_SECONDS).items():
            show(f"Executors on {host}", found)
    print("The parsers and the solver work on the driver and on the executors")
