from dataclasses import replace

import pytest

from outclass.harness.robustness.checking import Effect, is_intact

CLEAN = ("Kim left Oslo today", ("Left", 0, 1, 2, 3))


@pytest.mark.parametrize(
    ("effect", "text", "annotation", "intact"),
    [
        (Effect.RESPELL_CONTEXT, "Kim lfet Oslo today", ("Left", 0, 1, 2, 3), True),
        (Effect.RESPELL_CONTEXT, "Kym left Oslo today", ("Left", 0, 1, 2, 3), False),
        (Effect.RESPELL_CONTEXT, "Kim left Oslo to day", ("Left", 0, 1, 2, 3), False),
        (Effect.RESPELL_ANY, "Kym left Oslo today", ("Left", 0, 1, 2, 3), True),
        (Effect.RESPELL_ANY, "Kym left Oslo today", ("Left", 0, 1, 2, 4), False),
        (Effect.RESPELL_ANY, "Kym left Oslo today", ("Other", 0, 1, 2, 3), False),
        (Effect.SURROUND, "So Kim left Oslo today .", ("Left", 1, 2, 3, 4), True),
        (Effect.SURROUND, "Kim : Kim left Oslo today", ("Left", 0, 1, 4, 5), False),
        (Effect.SURROUND, "So Kim left Oslo", ("Left", 1, 2, 3, 4), False),
        (Effect.INSERT, "Kim too left Oslo too today", ("Left", 0, 1, 3, 4), True),
        (Effect.INSERT, "Kim too left Oslo too today", ("Left", 0, 2, 3, 4), False),
        (Effect.INSERT, "Kim of Oslo left Oslo today", ("Left", 0, 1, 2, 3), False),
        (Effect.INSERT, "Kim too Oslo", ("Left", 0, 1, 2, 3), False),
        (Effect.SWAP, "Jo Lee left Rome today", ("Left", 0, 2, 3, 4), True),
        (Effect.SWAP, "Jo Lee left Rome today", ("Left", 0, 1, 3, 4), False),
        (Effect.SWAP, "Jo Lee left Rome today", ("Left", 3, 4, 0, 2), False),
        (Effect.SWAP, "Jo Lee left Rome today", ("Left", 0, 2), False),
    ],
)
def test_only_what_the_effect_allows_passes(sentence, effect, text, annotation, intact):
    assert is_intact(sentence(*CLEAN), sentence(text, annotation), effect) is intact


@pytest.mark.parametrize(
    "change",
    [
        {"annotations": ()},
        {"id": "2"},
        {"words": ("Kim", "", "Oslo", "today")},
        {"words": ("Kim", "le ft", "Oslo", "today")},
    ],
)
def test_lost_annotations_other_fields_and_malformed_words_fail(sentence, change):
    clean = sentence(*CLEAN)
    assert not is_intact(clean, replace(clean, **change), Effect.RESPELL_ANY)
