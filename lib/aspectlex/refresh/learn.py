"""The learn stage: classifiers, product names, pairs, matrices and the lexicon. Each is redone only if it must be."""

import json
from collections import Counter
from collections.abc import Iterator
from copy import replace
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from aspectlex.alignment.discovery import SurveyedName, name_words, standings
from aspectlex.applying.model import Model, classifier_table, classifiers_of, lexicons_of, listed_pairs, to_parquet
from aspectlex.base.errors import UserError
from aspectlex.base.passwords import redacted
from aspectlex.base.schemas import POLARITY_OF_SIGN, LexiconKey, published
from aspectlex.lexicon.nodes import Nodes
from aspectlex.lexicon.overrides import Overrides
from aspectlex.lexicon.word_files import chosen_words
from aspectlex.refresh import align
from aspectlex.refresh.job import Job
from aspectlex.refresh.kept import name_unmatched_overrides
from aspectlex.refresh.topics import learn_topics
from aspectlex.spark import classify, ingest, learn
from aspectlex.spark.frames import LEXICON, together
from aspectlex.store.draft import Step
from aspectlex.store.layout import CORPUS, MODEL
from aspectlex.store.runs import parquet_batches
from aspectlex.store.state import LexiconState


class _Learner:
    def __init__(self, job: Job) -> None:
        self.job, self.settings, self.draft = job, job.settings, job.draft
        self.model = job.model = Model(overrides=job.request.overrides or Overrides())
        copies = job.held(ingest.copies(job.read(CORPUS)))
        counts = Counter({(row[0], row[1]): row[2] for row in copies.groupBy(*LEXICON).count().collect()})
        job.draft.count(copies=counts.total())
        self.sizes = dict(Counter(job.sizes) - counts)
        self.parsed: DataFrame = job.read(CORPUS)
        if counts:
            self.parsed = self.parsed.join(copies.select("review_id"), "review_id", "left_anti")

    def check_labels(self) -> None:
        supervision = self.settings.reviews.supervision
        label = classify.rating_label(supervision)
        if label is not None and self.parsed.select(label.alias("label")).where(F.col("label").isNotNull()).isEmpty():
            raise UserError(f"setting reviews.supervision: no review has what {supervision!r} needs")

    def classifiers(self) -> None:
        settings = self.settings.reviews
        table = self.draft.driver_step(
            Step(
                "classifiers",
                [CORPUS],
                [settings.classifier, settings.sample_size, settings.supervision == "star_seeds"],
            ),
            lambda: classifier_table(classify.train_classifiers(self.parsed, self.sizes, settings)),
        )
        self.model.classifiers = classifiers_of(table)

    def names(self) -> None:
        sample_size = self.settings.reviews.sample_size

        def surveyed() -> pa.Table:
            rows = [
                {"language": language, "domain": domain or None, **name._asdict()}
                for (language, domain), found in classify.survey(self.parsed, self.sizes, sample_size).items()
                for name in found
            ]
            return pa.Table.from_pylist(rows, published("product_names").append(pa.field("standing", pa.int8())))

        def titles() -> pa.Table:
            found = classify.item_titles(self.parsed, self.sizes, sample_size, self.job.catalogue)
            return pa.table(
                [pa.array(side, pa.string()) for side in (list(found), list(found.values()))], ["id", "title"]
            )

        names = self.draft.driver_step(Step("names", [CORPUS], [sample_size]), surveyed)
        taught = [SurveyedName(**row) for row in names.select(SurveyedName._fields).to_pylist()]
        self.model.name_words, self.model.taught_names = name_words(taught), standings(taught)
        found = self.draft.driver_step(Step("titles", [CORPUS], [sample_size, self.job.products]), titles).to_pydict()
        self.model.item_titles = self.job.catalogue.inferred_titles = dict(zip(*found.values(), strict=True))
        known = self.job.catalogue.are_names(names["name"].to_pylist())
        listed = [name.reviews > 0 and not is_known for name, is_known in zip(taught, known, strict=True)]
        self.draft.write_table("product_names", names.filter(pa.array(listed, pa.bool_())).drop_columns("standing"))

    @cached_property
    def nodes(self) -> dict[LexiconKey, Nodes]:
        settings, overrides = self.settings.pairs, self.model.overrides
        nouns = sorted((key, classifier.product_nouns) for key, classifier in self.model.classifiers.items())
        rules = [overrides.rules(domain) for domain in ("", *overrides.domain)]
        vocabulary = [list(overrides.domain), *([r.synonyms, r.added, sorted(r.fixed)] for r in rules)]
        found = self.draft.driver_step(
            Step("pairs", [CORPUS], [nouns, settings.model_dump(exclude={"drop_descriptive"}), vocabulary]),
            lambda: learn.find_pairs(self.parsed, self.sizes, self.model, settings),
        )
        return learn.nodes_of(found, self.sizes, self.model, self.job.catalogue)

    def matrices(self) -> None:
        kept_pairs = [to_parquet(nodes.table) for nodes in self.nodes.values()]
        given = [kept_pairs, self.settings.reviews, self.settings.objective.links]
        self.draft.step(
            Step("matrices", [CORPUS, "classifiers", "pairs"], given),
            lambda: self.job.tables.write(
                "matrices", learn.evidence_blocks(self.parsed, self.nodes, self.model, self.settings)
            ),
        )

    def solve(self) -> None:
        settings = self.settings

        def blocks(domains: set[str]) -> Iterator[pa.RecordBatch]:
            locations = self.draft.locations(self.draft.state.files["matrices"])
            return parquet_batches(self.draft.store.files, locations, rows=4, domains=domains)

        def solved() -> pa.Table:
            lexicons, outcomes = learn.learn_lexicons(blocks, self.sizes, self.nodes, self.model, settings)
            return Model(lexicons).entries().replace_schema_metadata({"solver": json.dumps(list(outcomes.items()))})

        words = [
            chosen_words(settings.objective.word_lists, language) for language in sorted({k[0] for k in self.sizes})
        ]
        given = [settings.objective, settings.solver, settings.pairs.drop_descriptive, words, self.model.overrides]
        entries = self.draft.driver_step(Step("entries", ["matrices"], given), solved)
        outcomes = {tuple(key): outcome for key, outcome in json.loads(entries.schema.metadata[b"solver"])}
        self.draft.update(lexicons=[replace(own, solver=outcomes.get(own.key)) for own in self.job.state.lexicons])
        self.model.lexicons = lexicons_of(entries)


def _learn(job: Job) -> Model:
    with job.progress.step("classify"):
        learner = _Learner(job)
        learner.check_labels()
        together(learner.classifiers, learner.names)
    with job.progress.step("pairs"):
        learner.nodes  # noqa: B018
    with job.progress.step("matrices"):
        learner.matrices()
    with job.progress.step("lexicon"):
        # The solver keeps only the driver busy, so the executors label the reviews meanwhile.
        together(learner.solve, lambda: align.label_reviews(job) if "align" in job.request.stages else None)
    model = learner.model.with_overrides(learner.model.overrides, job.sizes)
    return model


def write_model(job: Job) -> None:
    for name, content in job.model.to_files().items():
        job.draft.write_file(f"{MODEL}/{name}", content)

    def with_pairs(lexicon: LexiconState) -> LexiconState:
        signs = Counter(listed_pairs(job.model.lexicon(lexicon.key).nodes.table)["sign"].to_pylist())
        pairs = {POLARITY_OF_SIGN[sign]: signs[sign] for sign in (1, -1, 0)}
        topics = job.model.topics_of(lexicon.key)
        named = sum(name is not None for name in topics.names) if topics else 0
        return replace(lexicon, pairs=pairs, topics=named, solver=lexicon.solver)  # a manifest always has `solver`

    job.draft.update(lexicons=list(map(with_pairs, job.state.lexicons)))


def run(job: Job) -> None:
    name_unmatched_overrides(job)
    if frozen := job.request.frozen:
        job.model = frozen.model.serving(job.sizes)
        if job.request.overrides is not None:
            job.model = job.model.with_overrides(job.request.overrides, job.sizes)
        job.draft.write_table("product_names", published("product_names").empty_table())
        job.draft.update(frozen_from=frozen.state.frozen_from or frozen.name, pinned=redacted(frozen.pinned_as))
    else:
        job.model = _learn(job)
    with job.progress.step("topics"):
        learn_topics(job)
    write_model(job)
