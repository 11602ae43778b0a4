import pytest

from aspectlex.base.errors import UserError
from aspectlex.topics.frame import DomainFrame, Frame, read_frame

AWKWARD = 'a "b"\\.\n\x7f[c] 价格 😀'


def test_a_frame_survives_its_file(tmp_path):
    own = DomainFrame(topics={AWKWARD: [AWKWARD, ""]}, drop={"x": []}, points=[AWKWARD])
    frame = Frame(topics={"Cost": ["price"]}, points=["p"], domain={AWKWARD: own, "": own})
    (tmp_path / "t.toml").write_text(frame.to_toml(), "utf-8")
    assert read_frame(str(tmp_path / "t.toml")) == frame


def test_a_domains_own_lines_outrank_the_shared_ones():
    frame = Frame(topics={"a": ["1"], "b": ["2"]}, domain={"d": DomainFrame(topics={"a": ["3"]}, drop={"b": ["2"]})})
    assert (frame.of("d").topics, frame.of("d").drop) == ({"a": ["3"]}, {"b": ["2"]})
    assert frame.of("other").topics == frame.topics


def test_a_file_replaces_the_kept_topics_of_the_domains_that_it_covers():
    kept = Frame(domain={name: DomainFrame(topics={"old": []}) for name in "de"})
    new = DomainFrame(topics={"new": []})
    assert [list(Frame(domain={"d": new}).over(kept).of(name).topics) for name in "de"] == [["new"], ["old"]]
    assert [list(Frame(topics=new.topics).over(kept).of(name).topics) for name in "de"] == [["new"], ["new"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('Cost = ["price"]', "Cost: Extra"),
        ('[topics]\nCost = "price"', "topics.Cost"),
        ('[topics]\n"(overall)" = []', "cannot name a topic"),
        ("[topics]\na = []\n[drop]\na = []", "both a topic and dropped"),
        (f"[topics]\na = {['x'] * 201}", "limit"),
        ("[topics", "cannot read"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "t.toml").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_frame(str(tmp_path / "t.toml"))
