"""`outclass fit` on few examples. With --comparison, also the experiment that `init` writes."""

from benchmarks.shared import OUTCLASS, Figures, corpus, timed, write_conll, write_csv
from outclass.datasets.sampling import fixed_sample, partition


def main(examples: int = 200, comparison: bool = False) -> Figures:
    write_conll("entities.conll", partition(corpus("conll2003").splits["train"], examples, 0))
    clinc = corpus("clinc150-10shot")
    intents = fixed_sample(clinc.labels, examples // 10)
    texts = [text for text in clinc.splits["train"] if text.annotations[0].label in intents]
    write_csv("intents.csv", texts)
    for file in ("entities.conll", "intents.csv"):
        yield file, timed(*OUTCLASS, "fit", file, "--out", f"{file}-model")
    if comparison:
        timed(*OUTCLASS, "init", "entities.conll")
        yield "comparison", timed(*OUTCLASS, "run")
