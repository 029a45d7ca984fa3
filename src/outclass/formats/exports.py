"""JSON and JSON Lines, as they stand or as an annotation tool exports them."""

import re
from collections.abc import Callable

from outclass.formats import label_studio, prodigy
from outclass.formats.base import Format, Records
from outclass.formats.builder import Builder
from outclass.formats.json_layouts import records_in, without_skipped
from outclass.formats.json_text import looks_like_json
from outclass.formats.records import RecordReader

_REDUCTIONS: dict[str, Callable[[Builder, Records], Records]] = {
    "label-studio": label_studio.flattened,
    "prodigy": prodigy.plain_records,
}


class JsonReader(RecordReader):
    """Reduces a tool's tasks to plain records first."""

    def add(self, records: Records) -> None:
        builder, name = self.builder, self.builder.format
        if builder.options.predicting:
            records = [(line, label_studio.unlabelled(record)) for line, record in records]
        elif name in _REDUCTIONS:
            records = _REDUCTIONS[name](builder, without_skipped(builder, records))
        super().add(without_skipped(builder, records))


def _format(name: str, description: str, sign: str) -> Format:
    return Format(
        name,
        description,
        lambda text: looks_like_json(text) and re.search(sign, text) is not None,
        lambda text, builder: JsonReader(builder).read(records_in(text)),
    )


JSON = _format(
    "json",
    'JSON or JSON Lines with "tokens" and "tags", "text" and "spans", or "text" and "label"',
    "",
)
FORMATS = (
    _format(
        "label-studio",
        "Label Studio's JSON or JSON-MIN export, with spans or choices",
        r'"(?:result"\s*:\s*\[|data"\s*:\s*\{|annotation_id"\s*:)',
    ),
    _format(
        "prodigy",
        "Prodigy's JSON Lines, with spans or choices",
        r'"(?:_input_hash"\s*:|answer"\s*:\s*"(?:accept|reject|ignore)")',
    ),
    _format(
        "doccano",
        "Doccano's JSON Lines, with spans or a label",
        r'"(?:start_offset"\s*:|Comments"\s*:|labels?"\s*:\s*\[\s*\[)',
    ),
    JSON,
)
