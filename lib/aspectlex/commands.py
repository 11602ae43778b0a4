"""What each command does. Imports are local, so that a command loads only what it uses."""

from argparse import Namespace
from collections.abc import Iterator
from importlib.resources import as_file, files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aspectlex.config import Settings, load_settings
from aspectlex.errors import UserError
from aspectlex.progress import Progress

if TYPE_CHECKING:
    from aspectlex.alignment.catalogue import Product
    from aspectlex.alignment.document import Document
    from aspectlex.alignment.given_spans import Answers
    from aspectlex.model import Model

_LEXICONS_SHOWN = 10


def _products(args: Namespace, settings: Settings) -> list["Product"]:
    from aspectlex.reading.files import local_records
    from aspectlex.reading.products import products_from

    return products_from(local_records([args.products], settings.input.encoding)) if args.products else []


def _summary(manifest: dict[str, Any], out: str) -> Iterator[str]:
    from aspectlex.reading.reviews import account, listing

    counts, lexicons = manifest["counts"], manifest["lexicons"]
    yield account(counts["reviews"], counts["rejects"])
    if counts["unread_values"]:
        yield f"Values that could not be read: {listing(counts['unread_values'])}"
    for lexicon in lexicons[:_LEXICONS_SHOWN]:
        name = f"{lexicon['language']}/{lexicon['domain']}"
        yield f"Lexicon {name}: {listing(lexicon['pairs'])} pairs from {lexicon['reviews']:,} reviews"
    if len(lexicons) > _LEXICONS_SHOWN:
        yield f"and {len(lexicons) - _LEXICONS_SHOWN:,} smaller lexicons"
    if stopped := sum(not lexicon["solver"]["converged"] for lexicon in lexicons if lexicon["solver"]):
        yield f"The solver reached solver.max_iterations before it converged, on {stopped} of {len(lexicons)} lexicons"
    yield f"Aligned {counts['mentions']:,} mentions. Run {manifest['run']} is now current in {out}"


def refresh(args: Namespace) -> None:
    from aspectlex.alignment.aligner import Aligner
    from aspectlex.lexicon.word_files import chosen_words
    from aspectlex.reading.reviews import ingested_schema
    from aspectlex.refresh import refresh
    from aspectlex.stages.session import spark_session

    settings = load_settings(args.config, args.set)
    # What the settings name is tried now, so that a mistake does not wait for the parse.
    ingested_schema(settings.input)
    Aligner.load(settings.alignment)
    chosen_words(settings.objective.word_lists, "en")
    products = _products(args, settings)
    with spark_session(args.master) as spark:
        manifest = refresh(spark, args.inputs, args.out, settings, products)
    print("\n".join(_summary(manifest, args.out)))


def demo(args: Namespace) -> None:
    from aspectlex.demo.showcase import highlights
    from aspectlex.runs import Run

    with (
        as_file(files("aspectlex.demo") / "reviews.jsonl") as reviews,
        as_file(files("aspectlex.demo") / "products.csv") as products,
    ):
        overrides = ["input.domain_column=category"]
        refresh(
            Namespace(
                inputs=[f"file:{reviews}"],
                out=args.out,
                products=str(products),
                config=None,
                set=overrides,
                master=None,
            )
        )
    print("\n".join(highlights(Run(args.out))))
    print(f"\nNext: aspectlex export {args.out} --table lexicon --to lexicon.csv")


def export(args: Namespace) -> None:
    from aspectlex.runs import Run
    from aspectlex.writing import write_table

    table = Run(args.run).dataset(args.table)
    with Progress().step("export"):
        write_table(
            args.to,
            table.schema.remove_metadata(),
            table.to_batches(batch_size=20_000, batch_readahead=1, fragment_readahead=1),
        )
    print(f"Wrote {table.count_rows():,} rows to {args.to}")


def _model_and_settings(args: Namespace) -> tuple["Model", Settings]:
    """The run's model, and its settings under the user's."""
    from aspectlex.model import Model
    from aspectlex.runs import Run

    if not args.lexicon:
        return Model(), load_settings(args.config, args.set)
    run = Run(args.lexicon)
    return run.model, load_settings(args.config, args.set, run.inherited_settings())


def annotate(args: Namespace) -> None:
    from aspectlex.annotate import Annotator, input_products
    from aspectlex.reading.files import local_files
    from aspectlex.reading.local import LocalReviews
    from aspectlex.writing import write_json_lines

    if any(path.resolve() == Path(args.to).resolve() for path in local_files(args.inputs)):
        raise UserError(f"{args.to} is an input, and would be overwritten")
    model, settings = _model_and_settings(args)
    annotator = Annotator(
        model, settings, _products(args, settings) + input_products(args.inputs, settings), args.domain
    )
    reviews = LocalReviews(args.inputs, settings.input)
    with Progress(lambda: f"({reviews.used:,} reviews)").step("annotate"):
        write_json_lines(args.to, annotator.annotate_all(reviews))
    print(f"{reviews.account()}\nWrote {args.to}")


def align(args: Namespace) -> None:
    from aspectlex.alignment.aligner import Aligner
    from aspectlex.annotate import read_documents
    from aspectlex.writing import write_json_lines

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


def labelled_documents(args: Namespace) -> tuple[list["Document"], list["Answers"], Settings]:
    """The documents that have something to learn from, in the chosen split."""
    from aspectlex.annotate import read_documents

    model, settings = _model_and_settings(args)
    batches = read_documents(args.documents, model, settings, args.domain)
    chosen = [g for batch in batches for g in batch if args.split in (None, g.record.get("split")) and any(g.answers())]
    if not chosen:
        raise UserError(
            "no aspect has an `object` that is among its document's `objects`" + bool(args.split) * " in that split"
        )
    return [given.document for given in chosen], [given.answers() for given in chosen], settings


def train_aligner(args: Namespace) -> None:
    from aspectlex.alignment.aligner import weights_json
    from aspectlex.alignment.maxent import train_maxent
    from aspectlex.alignment.network import train_network
    from aspectlex.writing import replacing

    documents, answers, _ = labelled_documents(args)
    with Progress().step("train"), replacing(args.to) as scratch:
        scratch.write_text(weights_json(train_network(documents, answers), train_maxent(documents, answers)), "utf-8")
    print(f"Learnt from {sum(map(len, answers)):,} aspects. Use the weights with --set alignment.weights={args.to}")
