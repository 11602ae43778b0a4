"""Text to candidates by the network, with features and opinions in the lexicon's forms."""

from collections.abc import Callable, Sequence

import numpy as np

from aspectlex.base.arrays import Array
from aspectlex.text.candidates import (
    ABSENT,
    CANDIDATE_ROW,
    FULL_LEAN,
    NO_FEATURE,
    OVERALL,
    Analysis,
    Candidates,
    Flag,
    Mark,
    mark_tokens,
    word_marks,
)
from aspectlex.text.extractor import heads
from aspectlex.text.extractor.cues import cue_flags
from aspectlex.text.extractor.decoding import NONE, Decoded, Spans, Thresholds, decode
from aspectlex.text.extractor.network import Encoder, shipped_encoder
from aspectlex.text.extractor.units import Units, UnitTable
from aspectlex.text.languages import Language

_MOST_FORMS = 200_000
_LEAST_REQUEST = 0.35


class _Forms(dict[bytes, str]):
    """The form of each run of unit ids, worked out once."""

    def __init__(self, texts: list[str], form: Callable[[list[str]], str]) -> None:
        self._texts, self._form = texts, form

    def __missing__(self, ids: bytes) -> str:
        if len(self) > _MOST_FORMS:
            self.clear()
        self[ids] = form = self._form([self._texts[unit] for unit in memoryview(ids).cast("i")])
        return form

    def of(self, spans: Spans, units: Units) -> list[str]:
        ids, size = units.ids.tobytes(), units.ids.itemsize
        places = zip((spans.starts * size).tolist(), (spans.ends * size).tolist(), strict=True)
        return [self[ids[start:end]] for start, end in places]


def _flags(found: Decoded) -> Array:
    """The network tags only words that judge, which the rules can tell only by their grammar."""
    flags = np.full(len(found.opinions), Flag.HEARD | Flag.GRADED | Flag.PREDICATIVE)
    flags[found.traits[:, heads.NEGATED] > 0.5] |= Flag.NEGATED
    flags[found.traits[:, heads.REQUEST] > _LEAST_REQUEST] |= Flag.REQUEST
    flags[found.polarity.argmax(axis=1) == 0] |= Flag.UNASSERTED
    return flags


class NetworkAnalyser:
    def __init__(self, language: Language, encoder: Encoder | None = None) -> None:
        self._encoder, self.thresholds = encoder or shipped_encoder(language.code), Thresholds()
        self._language, self._tokenise = language, language.tokenizer()
        self.vocabulary = self._tokenise.vocabulary
        self._table = UnitTable(self.vocabulary, language.unit_spellings, self._encoder.embed)
        self._marks = word_marks(self.vocabulary, language.marked_words)
        self._cues = word_marks(self.vocabulary, language.cue_words)
        self._features = _Forms(self._table.texts, language.feature_form)
        self._opinions = _Forms(self._table.texts, language.opinion_form)

    def __call__(self, texts: Sequence[str]) -> Analysis:
        tokens = self._tokenise(texts)
        units, marks = self._table.units(tokens), mark_tokens(tokens, self._marks)
        outputs = self._encoder.outputs(self._table.codes, units.ids, units.bounds)
        found = decode(outputs, units.sentence, self._encoder.links, self.thresholds)
        features = self._features.of(found.features, units)
        candidates = self._candidates(found, units, features)
        candidates.rows["flags"] |= cue_flags(candidates.rows, self._cues.take(tokens.ids), marks)

        last_tokens, first_there = np.unique(units.token[found.features.ends - 1], return_index=True)
        marks[last_tokens] |= Mark.ENDS_PHRASE
        return Analysis(tokens, marks, [features[number] for number in first_there.tolist()], candidates)

    def _candidates(self, found: Decoded, units: Units, feature_forms: list[str]) -> Candidates:
        opinion, feature = found.opinion_of_link, found.feature_of_link
        named = feature != NONE
        spans, feature_spans = found.opinions[opinion], found.features[feature[named]]
        rows = np.zeros(len(opinion), CANDIDATE_ROW)
        rows["opinion_token"] = rows["feature_token"] = units.token[spans.starts]
        rows["opinion_start"], rows["opinion_end"] = units.starts[spans.starts], units.ends[spans.ends - 1]
        rows["feature_start"] = rows["feature_end"] = NO_FEATURE
        rows["feature_token"][named] = units.token[feature_spans.starts]
        rows["feature_start"][named] = units.starts[feature_spans.starts]
        rows["feature_end"][named] = units.ends[feature_spans.ends - 1]
        rows["flags"] = _flags(found)[opinion]
        lean = FULL_LEAN * (found.polarity[:, 1] - found.polarity[:, -1])
        rows["lean"] = np.copysign(np.ceil(abs(lean)), lean)[opinion]
        rows["elsewhere"] = np.rint(255 * found.traits[opinion, heads.ELSEWHERE])

        opinion_forms, absences = self._opinions.of(found.opinions, units), self._language.absences
        features = [OVERALL if number == NONE else feature_forms[number] for number in feature.tolist()]
        opinions = [opinion_forms[number] for number in opinion.tolist()]
        absent = np.flatnonzero(named & np.array([form in absences for form in opinions], bool))
        rows["flags"][absent] &= ~np.uint16(Flag.NEGATED)
        for link in absent.tolist():
            opinions[link] = ABSENT
        return Candidates(rows, features, opinions)
