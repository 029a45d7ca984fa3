"""Carries a clean sentence's parse over to the perturbed one.

Another parser would name and attach words in its own way, and a model's score would then fall
for that reason too, and not for the perturbation alone.
"""

from dataclasses import replace
from difflib import SequenceMatcher

from outclass.runtime.sentences import Parse, Sentence

STAND_IN = "parses carried over from the clean sentences"
_UNSPECIFIED = "dep"


def with_parse_of(clean: Sentence, changed: Sentence) -> Sentence:
    """Give the changed sentence the clean one's parse.

    A word that stays or is replaced keeps its edge. A new word depends on a neighbour.
    """
    if clean.parse is None:
        return changed
    places: dict[int, int] = {}  # from the clean sentence to the changed one
    heads, relations = [-1] * len(changed.words), [_UNSPECIFIED] * len(changed.words)
    edits = SequenceMatcher(None, clean.words, changed.words, autojunk=False).get_opcodes()
    for edit, start, end, new_start, new_end in edits:
        # Phrases are matched from their ends, where English has the head of a name.
        old, new = reversed(range(start, end)), reversed(range(new_start, new_end))
        places |= zip(old, new, strict=False)
        neighbour = (new_start - 1 if new_start else new_end) if edit == "insert" else new_end - 1
        heads[new_start:new_end] = [neighbour] * (new_end - new_start)
    for word, place in places.items():
        head = clean.parse.heads[word]
        while head != -1 and head not in places:
            head = clean.parse.heads[head]
        heads[place], relations[place] = places.get(head, -1), clean.parse.relations[word]
    return replace(changed, parse=Parse(tuple(heads), tuple(relations)))
