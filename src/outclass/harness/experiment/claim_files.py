"""Reads the studies' files of claims, and checks each claim against the planned cells."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from outclass.encoders.pretrained import identify
from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.claims import ClaimFile, OwnClaim
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.yaml_file import YamlFile
from outclass.methods.registry import head_spec
from outclass.runtime.errors import suggest
from outclass.settings import listed


def read_claim_files(plan: Plan) -> dict[str, list[ClaimFile]]:
    """By study. A claim needs a pair of cells in one of the studies that name its file."""
    studies: dict[Path, dict[str, None]] = defaultdict(dict)
    for name, study in plan.experiment.studies.items():
        for source in study.claims or ():
            if isinstance(source, Path):
                studies[source.resolve()][name] = None
    found = defaultdict(list)
    for path, names in studies.items():
        claims = _read(
            YamlFile(path, "a key 'claims', with each claim under its name"), plan, names
        )
        for name in names:
            found[name].append(claims)
    return dict(found)


def _read(file: YamlFile, plan: Plan, studies: dict[str, None]) -> ClaimFile:
    planned = dict.fromkeys(entry.cell for entry in plan.entries)
    cells = [cell for cell in planned if cell.study in studies and cell.baseline != EXTERNAL]
    encoders = {cell.encoder for cell in cells}
    # A claim may be about an optional dataset that is not here. It is then "not run".
    complete = all(
        plan.absent.keys().isdisjoint(plan.experiment.studies[name].datasets) for name in studies
    )

    def as_in_tables(given: Any) -> Any:
        if isinstance(given, list):
            return list(map(as_in_tables, given))
        if given is None or given in encoders:
            return given
        folder = file.path.parent / given
        found = identify(str(folder.resolve()) if folder.is_dir() else given)
        namesake = f"{found.name}@{found.revision[:12]}"
        return namesake if namesake in encoders else found.name

    content = file.validate(ClaimFile).model_dump()
    for claim in content["claims"].values():
        for part in ("candidate", "reference", "where"):
            claim[part]["encoder"] = as_in_tables(claim[part]["encoder"])
    claims = ClaimFile.model_validate(content)
    for key, claim in claims.claims.items() if complete else ():
        if fault := _fault(claim, cells, plan):
            raise file.error(fault[0], ["claims", key, *fault[1]])
    return claims


def _fault(claim: OwnClaim, cells: Sequence[Cell], plan: Plan) -> tuple[str, list[str]] | None:
    """Why the claim cannot be judged, and the keys that lead to the cause."""
    for part in ("candidate", "reference", "where"):
        for axis, names in getattr(claim, part).model_dump(exclude_none=True).items():
            offered = {getattr(cell, axis) for cell in cells}
            if unknown := [name for name in listed(names) if name not in offered]:
                return (
                    f"the claim matches no cell, as no study that names this file has the {axis} "
                    f"'{unknown[0]}'. {suggest(unknown[0], filter(None, offered))}",
                    [part, axis],
                )
    if not (pairs := claim.pairs(cells)):
        return (
            "the claim matches no pair of cells. One study must run both the candidate and the "
            "reference, in the cells that 'where' allows. Add them, or change the claim.",
            [],
        )
    studies = plan.experiment.studies
    if claim.measure == "perturbed" and not any(studies[one.study].robustness for one, _ in pairs):
        return "the study scores no perturbed text. Add 'robustness' to it.", ["measure"]
    if claim.measure == "confusion" and not any(
        all(head_spec(cell.head).one_vs_all for cell in pair) for pair in pairs
    ):
        return "only one-vs-all heads have confusion areas. Choose another measure.", ["measure"]
    return None
