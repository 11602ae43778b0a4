"""What a store keeps from one night to the next until it is replaced: overrides, catalogue and pinned lexicon."""

from collections.abc import Callable
from contextlib import suppress
from copy import replace

from aspectlex.base.errors import UserError
from aspectlex.base.passwords import redacted
from aspectlex.base.terminal import printable
from aspectlex.lexicon.overrides import Overrides
from aspectlex.refresh.job import Job, Request
from aspectlex.spark.overrides import unmatched_overrides
from aspectlex.store.draft import Draft
from aspectlex.store.layout import CORPUS
from aspectlex.store.runs import Run


def _kept[Value](read: Callable[[], Value], option: str) -> Value:
    try:
        return read()
    except UserError as error:
        raise UserError(
            f"the {option} that the store keeps cannot be read, so give --{option} again, or --no-{option}: {error}"
        ) from error


def _overrides_of(run: Run) -> Overrides:
    given = run.state.overrides
    return run.model.overrides if given is None else Overrides.model_validate(given)


def frozen_run(lexicon: str, out: str) -> Run:
    """Another store's retention may delete a pinned run. This store's current run then has the same model."""
    try:
        return Run(lexicon)
    except UserError:
        with suppress(UserError):
            if (current := Run(out)).state.pinned == redacted(lexicon):
                current.pinned_as = lexicon
                return current
        raise


def with_kept(request: Request, draft: Draft) -> Request:
    """The request, with the current run's overrides and catalogue where it gives none."""
    products, overrides = request.products, request.overrides
    if base := draft.base:
        run = Run(f"{draft.store.runs}/{base.run}", base)
        if products is None:
            products = _kept(run.given_products, "products")
        if overrides is None and (kept := _kept(lambda: _overrides_of(run), "overrides")) != Overrides():
            overrides = kept
    draft.update(overrides=overrides.model_dump(exclude_defaults=True) if overrides else {})
    return replace(request, products=products or [], overrides=overrides)


def name_unmatched_overrides(job: Job) -> None:
    """A night under a frozen lexicon must not read every parse, so it looks only if the overrides are new."""
    overrides, base, request = job.request.overrides or Overrides(), job.draft.base, job.request
    are_known = base is not None and base.overrides == job.state.overrides
    if overrides == Overrides() or (request.append and request.frozen and are_known):
        return
    found = unmatched_overrides(job.read(CORPUS), overrides, {domain for _, domain in job.sizes})
    job.draft.update(unmatched_overrides=found)
    if found and request.tell:
        request.tell(printable(f"Overrides that match nothing: {'; '.join(found)}"))
