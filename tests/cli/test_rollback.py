from contextlib import contextmanager

from aspectlex.base import locations
from aspectlex.cli import session
from aspectlex.spark import catalog
from aspectlex.store.folder import Store
from store.small_runs import publish


class Mounted:
    """Local files under the scheme `mounted:`."""

    def __getattr__(self, name):
        def call(*arguments):
            local = (one.removeprefix("mounted:") if isinstance(one, str) else one for one in arguments)
            found = getattr(locations.LocalFiles(), name)(*local)
            is_listing = isinstance(found, list)
            return [entry._replace(location=f"mounted:{entry.location}") for entry in found] if is_listing else found

        return call


def test_on_a_uri_spark_gets_its_metastore_and_settings_before_any_file_is_opened(run, tmp_path, monkeypatch):
    with Store.locked(str(tmp_path), 60) as store:
        first, _ = (publish(store, night, database="opinions") for night in (1, 2))
    events = []

    @contextmanager
    def spark_session(master, given, metastore):
        events.append((given, metastore))
        yield

    monkeypatch.setattr(session, "spark_session", spark_session)
    monkeypatch.setattr(locations, "remote_files", lambda _: events.append("opened") or Mounted())
    monkeypatch.setattr(catalog, "check_database", lambda *_: None)
    monkeypatch.setattr(catalog, "publish_views", lambda _, now, database: events.append((now.name, database)))
    run("rollback", f"mounted:{tmp_path}", "--conf", "a=b")
    assert (events[0], events[-1]) == (({"a": "b"}, True), (first, "opinions"))
