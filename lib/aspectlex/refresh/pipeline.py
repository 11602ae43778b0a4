"""The whole job: reviews in, one published run out."""

import contextlib
from contextlib import ExitStack
from typing import Any

from pyspark.sql import SparkSession
from threadpoolctl import threadpool_limits

from aspectlex.alignment.aligner import Aligner
from aspectlex.base.errors import UserError
from aspectlex.base.fingerprints import fingerprint
from aspectlex.base.progress import Progress
from aspectlex.base.schemas import STAGES
from aspectlex.lexicon.word_files import chosen_words
from aspectlex.reading.reviews import ingested_schema
from aspectlex.refresh import align, learn, parse, publish
from aspectlex.refresh.job import Job, Request
from aspectlex.spark import catalog, doctor
from aspectlex.spark.hadoop import qualified
from aspectlex.spark.session import is_local_master, task_status
from aspectlex.store.draft import Draft
from aspectlex.store.folder import Store
from aspectlex.text.versions import parser_fingerprints

_STAGES = dict(zip(STAGES, (parse.run, learn.run, align.run, publish.run), strict=True))


def check_request(request: Request) -> None:
    """Try all that the settings name, so that a mistake does not wait for Spark, or for the parse."""
    settings = request.settings
    ingested_schema(settings.input)
    Aligner.load(settings.alignment)
    chosen_words(settings.objective.word_lists, "en")
    parser_fingerprints(settings.parse.english_parser)


def _run_stage(job: Job, stage: str) -> None:
    done, place = job.state["stages"], STAGES.index(stage)
    reading = fingerprint(job.settings.input.domain_column, job.kept, job.settings.parse)
    if len(done) < place:
        raise UserError(f"run {job.draft.name} has not finished its {STAGES[len(done)]} stage: submit that first")
    if job.state.setdefault("read_under", reading) != reading:
        raise UserError(f"run {job.draft.name} was parsed under other settings: give every stage the same arguments")
    if len(done) > place:  # a stage that runs again outdates those after it
        del done[place:]
        job.draft.commit()
    _STAGES[stage](job)
    if stage != STAGES[-1]:
        done.append(stage)
        job.draft.commit()
        job.draft.drop_uncommitted(*publish.MODEL_PATHS)


# Floating-point sums in BLAS depend on its number of threads.
@threadpool_limits.wrap(limits=1)
def refresh(spark: SparkSession, request: Request, state: dict[str, Any] | None = None) -> dict[str, Any]:
    """Run the requested stages, and return the run's state. A given `state` is filled even if the run fails."""
    settings, state = request.settings, {} if state is None else state
    doctor.check_driver(spark)
    if not is_local_master(spark):
        doctor.check_executors(spark, settings.parse.english_parser)
    if request.database:
        catalog.check_database(spark, request.database)
    with Store.locked(qualified(spark, request.out), settings.store.lock_seconds) as store, ExitStack() as cleanup:
        draft = Draft(store, resume=request.stages[0] != STAGES[0])
        draft.drop_uncommitted(*publish.MODEL_PATHS)
        progress = Progress(lambda: task_status(spark), draft.state["seconds"], quiet=request.tell is None)
        job = Job(spark, request, draft, progress, cleanup)
        try:
            for stage in request.stages:
                _run_stage(job, stage)
        except BaseException:
            with contextlib.suppress(Exception):  # the first failure is the one to report
                store.lock.check()
                draft.drop_uncommitted(*publish.MODEL_PATHS)
            raise
        finally:
            state |= draft.state | {"location": draft.location}
    return state
