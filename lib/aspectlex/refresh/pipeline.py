"""The whole job: reviews in, one published run out."""

import contextlib
from collections.abc import Callable
from contextlib import ExitStack
from importlib.metadata import version

from pyspark.sql import SparkSession
from threadpoolctl import threadpool_limits

from aspectlex.alignment.aligner import Aligner
from aspectlex.base.errors import UserError
from aspectlex.base.fingerprints import fingerprint
from aspectlex.base.locations import absolute, explained
from aspectlex.base.passwords import redacted
from aspectlex.base.progress import Progress
from aspectlex.base.schemas import STAGES
from aspectlex.lexicon.word_files import chosen_words
from aspectlex.reading.reviews import ingested_schema
from aspectlex.refresh import align, learn, parse, publish
from aspectlex.refresh.forget import finish_forgetting
from aspectlex.refresh.job import Job, Request
from aspectlex.refresh.kept import with_kept
from aspectlex.spark import catalog, doctor
from aspectlex.spark.hadoop import qualified
from aspectlex.spark.session import cancel_jobs, is_local_master, task_status
from aspectlex.spark.sources import is_table
from aspectlex.store.draft import Draft
from aspectlex.store.folder import Store
from aspectlex.store.forgotten import Requests
from aspectlex.text.versions import parser_fingerprints

_STAGES = dict(zip(STAGES, (parse.run, learn.run, align.run, publish.run), strict=True))


def check_request(request: Request) -> None:
    """Try all that the settings name, so that a mistake does not wait for Spark, or for the parse."""
    settings = request.settings
    ingested_schema(settings.input)
    Aligner.load(settings.alignment)
    chosen_words(settings.objective.word_lists, "en")
    parser_fingerprints(settings.parse)


def _record_request(job: Job) -> None:
    request = job.request
    reading = fingerprint(job.settings.input.domain_column, job.kept, job.settings.parse)
    if job.state.read_under not in ("", reading):
        raise UserError(f"run {job.draft.name} was parsed under other settings: give every stage the same arguments")
    files = [name for name in request.inputs if isinstance(name, str) and not is_table(name)]
    job.draft.update(
        aspectlex_version=version("aspectlex"),
        inputs=redacted([source if isinstance(source, str) else "DataFrame" for source in request.inputs]),
        sources=redacted([absolute(name) for name in (*files, *request.other_files)]),
        settings=redacted(job.settings.model_dump()),
        database=request.database,
        read_under=reading,
    )


def _run_stage(job: Job, stage: str) -> None:
    draft, done, place = job.draft, job.state.stages, STAGES.index(stage)
    if len(done) < place:
        raise UserError(f"run {draft.name} has not finished its {STAGES[len(done)]} stage: submit that first")
    if len(done) > place:  # a stage that runs again outdates those after it
        draft.update(stages=done[:place])
        draft.commit()
    _STAGES[stage](job)
    if stage != STAGES[-1]:
        draft.update(stages=[*done[:place], stage])
        draft.commit()
        draft.drop_uncommitted()


# Floating-point sums in BLAS depend on its number of threads.
@threadpool_limits.wrap(limits=1)
def refresh(spark: SparkSession, request: Request, begun: Callable[[Draft], None] | None = None) -> Draft:
    """Run the requested stages. `begun` gets the draft at once, so that its state is known even if the run fails."""
    settings = request.settings
    doctor.check_driver(spark)
    if not is_local_master(spark):
        doctor.check_executors(spark, settings.parse)
    if request.database:
        catalog.check_database(spark, request.database)
    out = qualified(spark, request.out)
    with explained(f"cannot read {request.out}"):
        if request.append and Store(out).current_name() is None:
            raise UserError(f"{request.out} has no run to append to: check --out, or begin without --append")
    with Store.locked(out, settings.store.lock_seconds) as store, ExitStack() as cleanup:
        if Requests(store).is_unfinished:
            finish_forgetting(spark, store)
        draft = Draft.begin(store, resume=request.stages[0] != STAGES[0])
        if begun:
            begun(draft)
        draft.drop_uncommitted()
        progress = Progress(lambda: task_status(spark), draft.record_seconds, quiet=request.tell is None)
        job = Job(spark, with_kept(request, draft), draft, progress, cleanup)
        try:
            _record_request(job)
            for stage in request.stages:
                _run_stage(job, stage)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                cancel_jobs()
            with contextlib.suppress(Exception):  # the first failure is the one to report
                store.lock.check()
                draft.drop_uncommitted()
            raise
    return draft
