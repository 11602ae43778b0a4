"""What a refresh does about a damaged store: it rebuilds what tonight's input holds, and never loses the rest."""

from aspectlex.base.errors import UserError
from aspectlex.store.draft import Draft
from aspectlex.store.layout import CORPUS, MANIFEST


def _reviews_would_be_lost(draft: Draft, damaged: str) -> UserError:
    store = draft.store
    whole = (state.run for state in store.readable() if not store.damaged(state.files[CORPUS]))
    earlier = next(whole, None)
    roll_back = f"run `aspectlex rollback {store.out} --to {earlier}` and append the nights since then again, "
    return UserError(
        f"{store.runs}/{damaged} is missing or damaged, and appending would lose the reviews that it holds. "
        f"Restore it from a backup, {roll_back if earlier else ''}or refresh all the reviews without --append"
    )


def stored_corpus(draft: Draft, appends: bool) -> list[str]:
    """The files of the current run's corpus that can be read. An appended night needs them all."""
    base, current = draft.base, draft.store.current_name()
    if appends and (base is None or base.run != current):
        raise _reviews_would_be_lost(draft, f"{current}/{MANIFEST}")
    paths = base.files[CORPUS] if base else []
    damaged = draft.store.damaged(paths)
    if appends and damaged:
        raise _reviews_would_be_lost(draft, damaged[0])
    return [path for path in paths if path not in damaged]
