"""Reads the user's own claims, and finds the cells that each compares. See docs/statistics.md."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from outclass.harness.experiment.cell import EXTERNAL, METHOD_AXES, Cell
from outclass.harness.experiment.contrasts import Contrast, pair_cells
from outclass.settings import Settings, as_list

PAPERS = ("ova-auc", "coolu")  # `analysis/papers` has their claims and figures
MOST_CLAIMS = 100
Expectation = Literal["higher", "lower", "same"]
Measure = Literal["score", "perturbed", "precision", "auc", "confusion"]
_Names = Annotated[list[str], Field(min_length=1), BeforeValidator(as_list)] | None


def _one_line(text: str) -> str:
    if not (line := " ".join(text.split()).removesuffix(".")) or len(line) > 500:
        raise ValueError("write one sentence here, of at most 500 characters.")
    return line


_Line = Annotated[str, AfterValidator(_one_line)]


class Assertion(Settings):
    """Holds what any claim says about the candidate minus the reference."""

    statement: _Line
    expects: Expectation = "higher"
    margin_points: Annotated[float, Field(gt=0, lt=100)] | None = None

    @model_validator(mode="after")
    def _margin_goes_with_same(self) -> Self:
        if self.expects == "same" and not self.margin_points:
            raise ValueError(
                "'expects: same' needs the largest difference that counts as none. "
                "Add it in percentage points, as in 'margin_points: 0.5'."
            )
        if self.expects != "same" and self.margin_points:
            raise ValueError("'margin_points' goes with 'expects: same'. Add that, or remove it.")
        return self


class Side(Settings):
    """Selects the cells on one side of a comparison. A bare name is a head's."""

    head: str | None = None
    baseline: str | None = None
    recipe: str | None = None
    variant: str | None = None
    encoder: str | None = None
    decoder: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _head_alone(cls, side: Any) -> Any:
        return {"head": side} if isinstance(side, str) else side

    @property
    def named(self) -> dict[str, str]:
        return self.model_dump(exclude_none=True)


def _names_something(side: Side) -> Side:
    if not side.named:
        raise ValueError("name a head, or give keys and values, as in {decoder: valid}.")
    return side


class Where(Settings):
    dataset: _Names = None
    size: _Names = None
    entity_share: _Names = None
    head: _Names = None
    baseline: _Names = None
    recipe: _Names = None
    variant: _Names = None
    encoder: _Names = None
    decoder: _Names = None


class OwnClaim(Assertion):
    candidate: Annotated[Side, AfterValidator(_names_something)]
    reference: Annotated[Side, AfterValidator(_names_something)]
    where: Where = Where()
    measure: Measure = "score"

    def pairs(self, cells: Iterable[Cell]) -> list[tuple[Cell, Cell]]:
        """Pair each study's candidate cells with their references, as `compare` does."""
        wanted = self.where.model_dump(exclude_none=True)
        # Another tool has no baseline, recipe or the like to be selected by.
        of_tools = {
            axis: wanted[axis] for axis in wanted if axis not in METHOD_AXES or axis == "head"
        }
        kept = [
            cell
            for cell in cells
            if all(
                getattr(cell, axis) in names
                for axis, names in (of_tools if cell.baseline == EXTERNAL else wanted).items()
            )
        ]
        studies = dict.fromkeys(cell.study for cell in kept)
        sides = self.candidate.named, self.reference.named
        return pair_cells(kept, [Contrast(study, *sides) for study in studies])


def _few_enough(claims: Any) -> Any:
    if not isinstance(claims, dict) or not 0 < len(claims) <= MOST_CLAIMS:
        raise ValueError(
            f"give 1 to {MOST_CLAIMS} claims, each under a name of its own, as in "
            "'my-claim: {statement: ..., candidate: crf, reference: softmax}'."
        )
    return claims


class ClaimFile(Settings):
    title: _Line = "Your claims"
    claims: Annotated[dict[str, OwnClaim], BeforeValidator(_few_enough)]
