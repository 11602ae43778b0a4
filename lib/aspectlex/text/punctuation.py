"""The marks that end a sentence or a clause, in every supported script."""

STOPS = ".!?。！？"
PAUSES = ",;:，；："
