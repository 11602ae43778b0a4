"""Which of a command's arguments it writes to, and keeping those from all that it reads."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout

from aspectlex.base.errors import UserError
from aspectlex.base.locations import absolute, is_local
from aspectlex.base.replacing import STANDARD_OUTPUT, descriptor_of, target_check

_WRITTEN = ("to", "summary", "plot")
_STORES = ("out", "run", "later", "lexicon")
_WORDS = (
    "format",
    "table",
    "domain",
    "split",
    "stage",
    "by",
    "where",
    "publish",
    "master",
    "conf",
    "topic",
    "point",
    "product",
    "polarity",
    "language",
)
"""These name no file. Any other argument is taken to, so that a new one is safe by default."""


def _values(args: Namespace, names: tuple[str, ...]) -> list[str]:
    given = (getattr(args, name, None) for name in names)
    flat = (item for value in given for item in (value if isinstance(value, list) else [value]))
    return [item for item in flat if isinstance(item, str) and item]


def named_inputs(args: Namespace) -> list[str]:
    """A setting may name a file too."""
    others = tuple(vars(args).keys() - {*_WRITTEN, *_STORES, *_WORDS, "set"})
    return sorted(_values(args, others)) + [setting.partition("=")[2] for setting in _values(args, ("set",))]


@contextmanager
def guarded_targets(args: Namespace) -> Iterator[None]:
    """Within it, every writer checks its target. Local ones are also checked now, before any work is done."""
    written = _values(args, _WRITTEN)
    with ExitStack() as stack:
        if written:
            from aspectlex.store.targets import Targets

            if len({os.path.realpath(absolute(to)) for to in written}) < len(written):
                raise UserError(f"{written[0]} is given for two outputs")
            inputs, stores = named_inputs(args), _values(args, _STORES)
            # Opening a URI starts Spark, which must wait for the command's own settings.
            early = Targets(inputs, [store for store in stores if is_local(absolute(store))])
            for to in written:
                if is_local(absolute(to)):
                    early.check(to)
            everywhere = Targets(inputs, stores)
            token = target_check.set(lambda to: (early if is_local(absolute(to)) else everywhere).check(to))
            stack.callback(target_check.reset, token)
        if STANDARD_OUTPUT in map(descriptor_of, written):  # then it carries the data alone
            stack.enter_context(redirect_stdout(sys.stderr))
        yield
