"""What a design can detect, known before anything is trained."""

import math

ALPHA = 0.05
TESTS = {
    "t": "paired t-test",
    "sign-flip": "sign-flip test",
    "bootstrap": "bootstrap over runs and test sentences",
}
CORRECTED_T = "corrected-t"  # replaces any of these under cross-validation
MOST_REPEATS = 20
HARD_EFFECT = 2.5  # a mean difference of so many standard deviations is rare between methods


def fold_overlap(folds: int) -> float:
    """Nadeau and Bengio's term for shared training data: test over training sentences."""
    return 1 / (folds - 1) if folds else 0


def design_warnings(pairs: int, comparisons: int, test: str, folds: int = 0) -> list[str]:
    """Say so when a design can hardly reach significance, and how many pairs would mend that.

    `pairs` counts independent pairs: partitions, or seeds where there is one partition.
    `comparisons` is the size of the family that Holm's correction covers.
    With `folds`, the design is cross-validation and `pairs` counts the folds of all repeats.
    """
    if comparisons < 1:
        return []
    if pairs < 2:
        return ["One independent run gives no interval and no p-value. Use more partitions."]
    level = ALPHA / comparisons
    design = f"With {pairs} {'folds in all' if folds else 'pairs'}"
    if comparisons > 1:
        design += f" and Holm's correction over {comparisons} comparisons"
    if folds:
        return _fold_warnings(design, pairs, folds, level)
    if test == "sign-flip":
        needed = math.floor(1 - math.log2(level)) + 1
        if pairs >= needed:
            return []
        least = min(1.0, comparisons * 0.5 ** (pairs - 1))
        return [
            f"{design}, the sign-flip test cannot reach p < {ALPHA}: "
            f"the smallest p that it can give is {least:.3g}. "
            f"Use at least {needed} pairs, or the t-test."
        ]
    needed = pairs
    while _critical_t(needed, level) > HARD_EFFECT * math.sqrt(needed):
        needed += 1
    if needed == pairs:
        return []
    return [
        f"{design}, a difference needs t > {_critical_t(pairs, level):.1f} to be significant, "
        f"so even a real and large one may be missed. Use at least {needed} pairs."
    ]


def _fold_warnings(design: str, pairs: int, folds: int, level: float) -> list[str]:
    def least_effect(count: int) -> float:
        return _critical_t(count, level) * math.sqrt(1 / count + fold_overlap(folds))

    if least_effect(pairs) <= HARD_EFFECT:
        return []
    enough = [r for r in range(1, MOST_REPEATS + 1) if least_effect(r * folds) <= HARD_EFFECT]
    return [
        f"{design}, a difference needs {least_effect(pairs):.1f} standard deviations to be "
        "significant, so even a real and large one may be missed. "
        + (
            f"Set `repeats` to at least {enough[0]}."
            if enough
            else "Raise `folds`, as no number of `repeats` would be enough."
        )
    ]


def _critical_t(pairs: int, level: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(pairs - 1, 1 - level / 2))
