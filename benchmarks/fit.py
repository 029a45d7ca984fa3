"""`outclass fit` on few examples. With --comparison, also the experiment that `init` writes.

--other is the absolute path of another release's `src` folder, to time beside this one.
"""

from functools import partial
from pathlib import Path

from benchmarks.shared import OUTCLASS, Figures, corpus, race, timed, write_conll, write_csv
from outclass.datasets.sampling import fixed_sample, partition


def main(
    examples: int = 200, other: Path | None = None, repeats: int = 3, comparison: bool = False
) -> Figures:
    write_conll("entities.conll", partition(corpus("conll2003").splits["train"], examples, 0))
    clinc = corpus("clinc150-10shot")
    intents = fixed_sample(clinc.labels, examples // 10)
    texts = [text for text in clinc.splits["train"] if text.annotations[0].label in intents]
    write_csv("intents.csv", texts)
    releases = {"this": OUTCLASS}
    if other:
        releases["other"] = ("env", f"PYTHONPATH={other}", *OUTCLASS)
    for given in ("entities.conll", "intents.csv --universum other"):
        sides = {name: partial(_fit, name, command, given) for name, command in releases.items()}
        yield given, race(sides, repeats)
    if comparison:
        timed(*OUTCLASS, "init", "entities.conll")
        yield "comparison", timed(*OUTCLASS, "run")


def _fit(name: str, command: tuple[str, ...], given: str, repeat: int) -> dict[str, float]:
    return timed(*command, "fit", *given.split(), "--out", name, "--overwrite")
