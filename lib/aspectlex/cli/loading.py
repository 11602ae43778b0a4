"""The model and the documents that a command line names."""

from argparse import Namespace

from aspectlex.alignment.document import Document
from aspectlex.alignment.given_spans import Answers
from aspectlex.applying.documents import read_documents
from aspectlex.applying.model import Model
from aspectlex.base.errors import UserError
from aspectlex.base.settings import Settings, load_settings
from aspectlex.store.runs import Run


def model_and_settings(args: Namespace) -> tuple[Model, Settings]:
    """The run's model, and its settings under the user's."""
    if not args.lexicon:
        return Model(), load_settings(args.config, args.set)
    run = Run(args.lexicon)
    return run.model, load_settings(args.config, args.set, run.inherited_settings())


def labelled_documents(args: Namespace) -> tuple[list[Document], list[Answers], Settings]:
    """The documents that have something to learn from, in the chosen split."""
    model, settings = model_and_settings(args)
    batches = read_documents(args.documents, model, settings, args.domain)
    chosen = [g for batch in batches for g in batch if args.split in (None, g.record.get("split")) and any(g.answers())]
    if not chosen:
        raise UserError(
            "no aspect has an `object` that is among its document's `objects`" + bool(args.split) * " in that split"
        )
    return [given.document for given in chosen], [given.answers() for given in chosen], settings
