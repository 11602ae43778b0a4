"""`annotate`, `align` and `train-aligner`: the commands that apply a model, without Spark."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from aspectlex.alignment.aligner import Aligner, weights_json
from aspectlex.alignment.document import Document
from aspectlex.alignment.given_spans import Answers
from aspectlex.alignment.maxent import train_maxent
from aspectlex.alignment.network import train_network
from aspectlex.annotate import Annotator, input_products
from aspectlex.commands.export import check_target
from aspectlex.config import Settings, load_settings
from aspectlex.documents import read_documents
from aspectlex.errors import UserError
from aspectlex.model import Model
from aspectlex.progress import Progress
from aspectlex.reading.local import LocalReviews
from aspectlex.reading.products import read_products
from aspectlex.store.runs import Run
from aspectlex.writing import replacing, write_json_lines


def _model_and_settings(args: Namespace) -> tuple[Model, Settings]:
    """The run's model, and its settings under the user's."""
    if not args.lexicon:
        return Model(), load_settings(args.config, args.set)
    run = Run(args.lexicon)
    return run.model, load_settings(args.config, args.set, run.inherited_settings())


def annotate(args: Namespace) -> None:
    check_target(args.to, None, args.inputs)
    model, settings = _model_and_settings(args)
    reviews = LocalReviews.of_files(args.inputs, settings.input)
    products = read_products(args.products, settings.input) + input_products(reviews, settings)

    def records() -> Iterator[dict[str, Any]]:
        yield from Annotator(model, settings, products, args.domain).annotate_all(reviews)
        reviews.account.check()

    with Progress(lambda: f"({reviews.account.used:,} reviews)").step("annotate"):
        write_json_lines(args.to, records())
    print(*reviews.account.lines(), f"Wrote {args.to}", sep="\n")


def align(args: Namespace) -> None:

    model, settings = _model_and_settings(args)
    aligner, done = Aligner.load(settings.alignment), 0

    def aligned() -> Iterator[dict[str, Any]]:
        nonlocal done
        for batch in read_documents(args.documents, model, settings, args.domain):
            for given, choices in zip(batch, aligner([given.document for given in batch]), strict=True):
                yield given.with_objects(choices)
            done += len(batch)

    with Progress(lambda: f"({done:,} documents)").step("align"):
        write_json_lines(args.to, aligned())
    print(f"Wrote {done:,} aligned documents to {args.to}")


def labelled_documents(args: Namespace) -> tuple[list[Document], list[Answers], Settings]:
    """The documents that have something to learn from, in the chosen split."""

    model, settings = _model_and_settings(args)
    batches = read_documents(args.documents, model, settings, args.domain)
    chosen = [g for batch in batches for g in batch if args.split in (None, g.record.get("split")) and any(g.answers())]
    if not chosen:
        raise UserError(
            "no aspect has an `object` that is among its document's `objects`" + bool(args.split) * " in that split"
        )
    return [given.document for given in chosen], [given.answers() for given in chosen], settings


def train_aligner(args: Namespace) -> None:

    documents, answers, _ = labelled_documents(args)
    with Progress().step("train"), replacing(args.to) as scratch:
        scratch.write_text(weights_json(train_network(documents, answers), train_maxent(documents, answers)), "utf-8")
    print(f"Learnt from {sum(map(len, answers)):,} aspects. Use the weights with --set alignment.weights={args.to}")
