"""What alignment is measured against."""

from bisect import bisect_right

from aspectlex.alignment.document import Document


def nearest_preceding(document: Document) -> list[int | None]:
    starts = [mention.start for mention in document.mentions]
    return [document.mentions[max(bisect_right(starts, start) - 1, 0)].object for start, _ in document.aspects]


def cascade(document: Document) -> list[int | None]:
    """The paper's first baseline, rebuilt from its prose. The first rule that applies decides."""

    def choose(start: int) -> int:
        present = document.sentence_at(start)
        if mentions := document.mentions_in.get(present):
            # A comparison is about its first side, and a normal sentence about its nearest object.
            sides = document.sides(present)
            return sides[0] if sides else min(mentions, key=lambda mention: abs(mention.start - start)).object
        previous = document.previous_sentence(present)
        if previous is None:
            return document.mentions[0].object
        if sides := document.sides(previous):  # sentiment consistency
            return sides[document.polarities[previous] * document.polarities[present] < 0]
        return document.mentions_in[previous][-1].object

    return [choose(start) for start, _ in document.aspects]
