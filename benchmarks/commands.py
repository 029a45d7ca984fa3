"""Whole commands that train nothing, from their start to their end."""

from pathlib import Path

from benchmarks.shared import OUTCLASS, Figures, corpus, race, timed, write_conll

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def main(repeats: int = 3) -> Figures:
    for size in (200, 2000):
        write_conll(f"{size}.conll", corpus("conll2003").splits["train"][:size])
    Path("experiments").symlink_to(EXPERIMENTS)
    commands = ["--help", "list", *(f"init {n}.conll --out {n}-{{}}.yaml" for n in (200, 2000))]
    for paper in sorted(Path().glob("experiments/*-paper.yaml")):
        commands += [f"plan {paper}", f"run {paper} --dry-run"]
    for command in commands:

        def side(repeat: int, command: str = command) -> dict[str, float]:
            return timed(*OUTCLASS, *command.format(repeat).split())

        yield from race({command.partition(" --out")[0]: side}, repeats).items()
