"""Labelled texts that the toy encoder can learn, and of which none is a near copy of another."""

STARTS = {"drink": "some hot tea and coffee", "travel": "the bus and the train"}
ENDINGS = (
    "please before", "after again", "here with", "from into", "near very",
    "today only", "first time", "when they", "most days", "last week",
)  # fmt: skip


def intent_pairs(each):
    return [(f"{start} {end}", label) for label, start in STARTS.items() for end in ENDINGS[:each]]
