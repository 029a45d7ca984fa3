"""Whole commands that train nothing, from their start to their end."""

from pathlib import Path

from benchmarks.shared import OUTCLASS, Figures, corpus, race, timed, write_conll

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def main(repeats: int = 3) -> Figures:
    def measure(command: str) -> Figures:
        def side(repeat: int) -> dict[str, float]:
            Path("config.yaml").unlink(missing_ok=True)
            return timed(*OUTCLASS, *command.split())

        yield from race({command: side}, repeats).items()

    Path("experiments").symlink_to(EXPERIMENTS)
    papers = sorted(Path().glob("experiments/*-paper.yaml"))
    for command in ("--help", "list", *(f"plan {paper}" for paper in papers)):
        yield from measure(command)
    for size in (200, 2000):  # These come last, as a command inherits this process's peak memory.
        write_conll(f"{size}.conll", corpus("conll2003").splits["train"][:size])
        yield from measure(f"init {size}.conll")
