"""Reads the studies' comparisons and claims, and checks them against the planned cells."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from os.path import expanduser, expandvars
from pathlib import Path

from outclass.encoders.pretrained import Pretrained, identify
from outclass.harness.experiment.cell import EXTERNAL, Cell, parse_variant
from outclass.harness.experiment.claims import ClaimFile, OwnClaim
from outclass.harness.experiment.contrasts import Contrast
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.yaml_file import YamlFile
from outclass.methods.registry import head_spec
from outclass.runtime.errors import InputError, suggest
from outclass.settings import as_list


def contrasts(plan: Plan, name: str) -> Iterator[Contrast]:
    """Yield what a study compares. The first of several encoders or decoders is their reference."""
    study, cells = plan.experiment.studies[name], plan.firsts(name)
    encoders = list(dict.fromkeys(cell.encoder for cell in cells if cell.encoder))
    is_whole = all(skipped.study != name for skipped in plan.skipped)
    for pair in study.compare:
        sides = pair.candidate.named, pair.reference.named
        for side in (side for side in sides if encoders and "encoder" in side):
            side["encoder"] = found = _as_in_tables(side["encoder"], plan.file.parent, encoders)
            if found not in encoders:
                raise InputError(f"the study has no encoder '{found}'. {suggest(found, encoders)}")
        for side in (side for side in sides if side.get("variant")):
            side["variant"] = _variant_among(side["variant"], cells, must_exist=is_whole)
        yield Contrast(name, *sides)
    yield Contrast(name, {}, {"head": study.reference_head})
    variants = {cell.variant: dict(plan.variants.get(cell.variant, {})) for cell in cells}
    for ensemble, settings in variants.items():
        members = {key: value for key, value in settings.items() if key != "ensemble"}
        for single in (other for other in variants if variants[other] == members != settings):
            yield Contrast(name, {"variant": ensemble}, {"variant": single})
    for tool in study.external:
        yield Contrast(name, {"head": tool.name}, {"head": study.reference_head})
    # With one small file the question is which head to use, so each meets every other.
    heads = dict.fromkeys(head.name for head in study.heads if plan.is_cross_validated(name))
    yield from (Contrast(name, {"head": b}, {"head": a}) for a, b in combinations(heads, 2))
    for axis, values in (("encoder", encoders), ("decoder", list(study.decoder))):
        yield from (Contrast(name, {axis: other}, {axis: values[0]}) for other in values[1:])


def with_revision(encoder: Pretrained) -> str:
    """Name an encoder so that the tables tell it from a namesake, such as another revision."""
    return f"{encoder.name}@{encoder.revision[:12]}"


def _variant_among(variant: str, cells: Collection[Cell], must_exist: bool) -> str:
    """Find a variant by its settings, in any order, as the tables write 1.0e-5 as 1e-05."""
    names, wanted = {cell.variant for cell in cells}, parse_variant(variant)
    if len(alike := [name for name in names if parse_variant(name) == wanted]) == 1:
        return alike[0]
    if names and must_exist and variant not in names:
        advice = suggest(variant, filter(None, names))
        raise InputError(f"the study has no variant '{variant}'. {advice}")
    return variant


def _as_in_tables(encoder: str, folder: Path, names: Collection[str]) -> str:
    if encoder in names:
        return encoder
    path = folder / expanduser(expandvars(encoder))  # noqa: PTH111
    found = identify(str(path.resolve()) if path.is_dir() else encoder)
    return with_revision(found) if with_revision(found) in names else found.name


def read_claim_files(plan: Plan) -> None:
    """Read the claims, each of which needs a pair of cells in a study that names its file."""
    studies: dict[Path, dict[str, None]] = defaultdict(dict)
    for name, study in plan.experiment.studies.items():
        for source in (source for source in study.claims or () if isinstance(source, Path)):
            studies[source.resolve()][name] = None
    for path, names in studies.items():
        file = YamlFile(path, "a key 'claims', with each claim under its name")
        cells = [cell for cell in plan.cells if cell.study in names]
        encoders, content = {cell.encoder for cell in cells}, file.validate(ClaimFile).model_dump()
        for claim in content["claims"].values():
            for part in (claim["candidate"], claim["reference"], claim["where"]):
                found = [
                    _as_in_tables(e, path.parent, encoders) for e in as_list(part["encoder"] or [])
                ]
                part["encoder"] = (found if part is claim["where"] else "".join(found)) or None
        claims = ClaimFile.model_validate(content)
        # A claim may be about an optional dataset that is not here. It is then "not run".
        if not any(plan.absent.keys() & plan.experiment.studies[name].datasets for name in names):
            for key, own in claims.claims.items():
                for message, keys in _faults(own, cells, plan):
                    raise file.error(message, ["claims", key, *keys])
        for name in names:
            plan.own_claims.setdefault(name, []).append(claims)


def _faults(claim: OwnClaim, cells: Sequence[Cell], plan: Plan) -> Iterator[tuple[str, list[str]]]:
    """Say why the claim cannot be judged, with the keys that lead to the cause."""
    for part in ("candidate", "reference", "where"):
        for axis, names in getattr(claim, part).model_dump(exclude_none=True).items():
            offered = {getattr(cell, axis) for cell in cells}
            for name in (name for name in as_list(names) if name not in offered):
                yield (
                    f"the claim matches no cell, as no study that names this file has the {axis} "
                    f"'{name}'. {suggest(name, filter(None, offered))}",
                    [part, axis],
                )
    if not (pairs := claim.pairs(cells)):
        yield (
            "the claim matches no pair of cells. One study must run both the candidate and the "
            "reference, in the cells that 'where' allows. Add them, or change the claim.",
            [],
        )
    for pair in pairs:
        if tools := [cell.head for cell in pair if cell.baseline == EXTERNAL]:
            if claim.measure not in ("score", "precision"):
                yield (
                    f"the predictions of {tools[0]} have only a score and a precision.",
                    ["measure"],
                )
            if len({len(plan.cells[cell]) for cell in pair}) > 1:
                yield f"a claim pairs runs, so give {tools[0]} predictions for each partition.", []
    studies = plan.experiment.studies
    if claim.measure == "perturbed" and not any(
        studies[cell.study].robustness for cell, _ in pairs
    ):
        yield "the study scores no perturbed text. Add 'robustness' to it.", ["measure"]
    if claim.measure == "confusion" and not any(
        all(head_spec(cell.head).one_vs_all for cell in pair) for pair in pairs
    ):
        yield "only one-vs-all heads have confusion areas. Choose another measure.", ["measure"]
