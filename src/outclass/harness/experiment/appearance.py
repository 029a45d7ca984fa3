"""Defines the key `report` of an experiment file, which decides no run. See docs/paper.md."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationInfo

from outclass.runtime.errors import suggest
from outclass.settings import Settings, as_list


def _as_hex(colour: Any) -> str:
    from matplotlib.colors import is_color_like, to_hex  # Few experiments need this slow import.

    if not (isinstance(colour, str) and is_color_like(colour)):
        raise ValueError("give a colour's name, such as teal, or its code in quotes: '#0072B2'.")
    return to_hex(colour)


Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Appearance(Settings):
    names: dict[str, Title] = {}
    colours: dict[str, Annotated[str, BeforeValidator(_as_hex)]] = {}
    width: Annotated[float, Field(ge=2.5, le=12)] = 3.0  # A paper's column has so many inches.
    uncertainty: Literal["interval", "error"] = "interval"
    studies: Annotated[list[str], BeforeValidator(as_list)] = []  # The main table has only these.


def _naming_only_what_runs(appearance: Appearance, info: ValidationInfo) -> Appearance:
    if not {"studies", "datasets", "encoder"} <= set(info.data):
        return appearance  # One of those has a fault, which is reported first.
    studies, datasets = info.data["studies"], info.data["datasets"]
    heads = {head.name for study in studies.values() for head in (*study.heads, *study.external)}
    parts = {*heads, *studies, *datasets}
    encoders = {*info.data["encoder"], *(dataset.encoder for dataset in datasets.values())}
    for study in studies.values():
        parts |= {*study.recipe, *study.decoder, *(baseline.name for baseline in study.baselines)}
        parts |= {recipe for head in study.heads for recipe in head.recipe or ()}
        encoders |= set(study.encoder or ())
    for encoder in filter(None, encoders):
        parts.add(Path(encoder).name if Path(encoder).is_absolute() else encoder.partition("@")[0])

    # Variants are known only once the grid is expanded.
    names = [key for key in appearance.names if "=" not in key.partition(" (")[0]]
    for keys, known in ((names, parts), (appearance.colours, heads), (appearance.studies, studies)):
        for name in (key.partition(" (")[0] for key in keys):
            if name not in known:
                raise ValueError(f"this experiment has no '{name}'. {suggest(name, known)}")
    taken = parts - set(appearance.names)
    for title in appearance.names.values():
        if title in taken:
            raise ValueError(f"two things would be called '{title}'. Give each its own name.")
        taken.add(title)
    return appearance


ReportSettings = Annotated[Appearance, AfterValidator(_naming_only_what_runs)]
