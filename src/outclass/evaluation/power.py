"""What a design can detect, known before anything is trained."""

import math

ALPHA = 0.05
TESTS = {
    "t": "paired t-test",
    "sign-flip": "sign-flip test",
    "bootstrap": "bootstrap over runs and test sentences",
}
HARD_EFFECT = 2.5  # a mean difference of so many standard deviations is rare between methods


def design_warnings(pairs: int, comparisons: int, test: str) -> list[str]:
    """Say so when a design can hardly reach significance, and how many pairs would mend that.

    `pairs` counts independent pairs: partitions, or seeds where there is one partition.
    `comparisons` is the size of the family that Holm's correction covers.
    """
    if comparisons < 1:
        return []
    if pairs < 2:
        return [
            "One independent run gives no interval and no p-value. "
            "Use more partitions, or more seeds at size 'all'."
        ]
    level = ALPHA / comparisons
    design = f"With {pairs} pairs"
    if comparisons > 1:
        design += f" and Holm's correction over {comparisons} comparisons"
    if test == "sign-flip":
        needed = math.floor(1 - math.log2(level)) + 1
        if pairs >= needed:
            return []
        least = min(1.0, comparisons * 0.5 ** (pairs - 1))
        return [
            f"{design}, the sign-flip test cannot reach p < {ALPHA}: its least p is {least:.3g}. "
            f"Use at least {needed} pairs, or the t-test."
        ]
    needed = pairs
    while _critical_t(needed, level) > HARD_EFFECT * math.sqrt(needed):
        needed += 1
    if needed == pairs:
        return []
    return [
        f"{design}, a difference needs t > {_critical_t(pairs, level):.1f} to be significant, "
        f"so even large ones may stay undecided. Use at least {needed} pairs."
    ]


def _critical_t(pairs: int, level: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(pairs - 1, 1 - level / 2))
