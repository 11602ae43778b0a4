"""`topics`."""

from argparse import ArgumentParser, Namespace

from aspectlex.base.errors import UserError
from aspectlex.base.schemas import DEFAULT_DOMAIN
from aspectlex.base.terminal import printable
from aspectlex.base.writing import write_lines
from aspectlex.cli.arguments import add_common
from aspectlex.store.runs import Run
from aspectlex.topics.frame import Frame


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "run")
    parser.add_argument("--to", metavar="FILE.toml", help="(default: print them)")


def run(args: Namespace) -> None:
    run = Run(args.run)
    if not run.model.topics:
        raise UserError(f"run {run.name} has no topics: its next refresh finds them")
    frame = run.model.frame
    if frame.domain.keys() == {DEFAULT_DOMAIN}:
        frame = Frame(**vars(frame.of(DEFAULT_DOMAIN)))
    lines = frame.to_toml().split("\n")[:-1]
    if not args.to:
        print("\n".join(map(printable, lines)))
        return
    write_lines(args.to, lines)
    count = sum(len(own.topics) for own in (frame, *frame.domain.values()))
    print(f"Wrote {count:,} topics to {args.to}. Edit it, and give it to the next refresh as --topics")
