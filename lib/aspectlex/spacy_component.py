"""A spaCy component over the Python API: `nlp.add_pipe("aspectlex", config={"lexicon": DIR})`."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from aspectlex import api


class MentionComponent:
    """Sets `doc._.mentions` and `doc._.review_polarity`, and the span groups `features` and `opinions`."""

    def __init__(self, lexicon: api.Lexicon, domain: str | None) -> None:
        self._lexicon, self._domain = lexicon, domain
        Doc.set_extension("mentions", default=None, force=True)
        Doc.set_extension("review_polarity", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc, found in zip(
                batch, self._lexicon.annotate_many([d.text for d in batch], self._domain), strict=True
            ):
                doc._.mentions, doc._.review_polarity = found["mentions"], found["polarity"]
                own = [mention for mention in found["mentions"] if not mention["derived"]]
                for group, spans in (
                    ("features", [m["feature_span"] for m in own]),
                    ("opinions", [m["opinion_span"] for m in own]),
                ):
                    doc.spans[group] = [
                        doc.char_span(span[0], span[1], mention["polarity"], alignment_mode="expand")
                        for span, mention in zip(spans, own, strict=True)
                        if span
                    ]
                yield doc


@Language.factory("aspectlex", default_config={"domain": None}, assigns=["doc._.mentions", "doc.spans"])
def create_component(nlp: Language, name: str, lexicon: str, domain: str | None) -> MentionComponent:
    return MentionComponent(api.load(lexicon), domain)
