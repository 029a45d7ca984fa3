"""Reads Parquet files, whose rows are records."""

import json
from typing import Any

from outclass.formats.builder import Builder
from outclass.formats.records.cells import Records
from outclass.formats.records.reader import RecordReader
from outclass.formats.unpacking import Allowance, unpacking

EXPECTED = "a Parquet table with the columns of csv or json"
_VALUE_BYTES = 8  # A value takes at least so much memory, however well it was packed.
_BATCH_ROWS = 4096


def read(builder: Builder) -> None:
    with unpacking(builder, "pyarrow"):
        records = _unpack(builder)
    RecordReader(builder).read(records)


def _unpack(builder: Builder) -> Records:
    from pyarrow.parquet import ParquetFile

    with builder.path.open("rb") as source:
        stated = ParquetFile(source).metadata
        groups = map(stated.row_group, range(stated.num_row_groups))
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        sizes = (max(c.total_uncompressed_size, _VALUE_BYTES * c.num_values) for c in chunks)
        Allowance().take(sum(sizes))
        # A repeated text is stored once. Keep it so until its copies have been counted.
        once = {c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY"}
        once -= {c.path_in_schema for c in chunks if "DELTA" in "".join(c.encodings)}
        file, allowance, batches = ParquetFile(source, read_dictionary=once), Allowance(), []
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(_BATCH_ROWS, [group], use_threads=False):
                allowance.take(sum(map(_size, batch.columns)))
                batches.append(batch)
    features = {} if builder.options.label_file else _features(file.schema_arrow.metadata or {})
    records = (
        {name: _plain(value, features.get(name)) for name, value in record.items()}
        for batch in batches
        for record in batch.to_pylist()
    )
    return list(enumerate(records, start=1))


def _size(array: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(array.type) and not types.is_primitive(array.type.value_type):
        return compute.binary_length(array.dictionary).take(array.indices).sum().as_py() or 0
    if types.is_struct(array.type):
        return sum(map(_size, array.flatten()))
    return _size(array.values) if types.is_nested(array.type) else int(array.nbytes)


def _features(metadata: dict[bytes, bytes]) -> dict[str, Any]:
    """Find what Hugging Face's datasets library says of each column."""
    match json.loads(metadata.get(b"huggingface", "{}")):
        case {"info": {"features": dict(features)}}:
            return features
    return {}


def _plain(value: Any, feature: Any) -> Any:
    """Make the value as JSON would hold it, with each ClassLabel's name in place of its number."""
    if isinstance(feature, list):
        feature = feature[0]
    while isinstance(feature, dict) and isinstance(feature.get("feature"), dict):
        feature = feature["feature"]  # This describes a list's items.
    feature = feature if isinstance(feature, dict) else {}
    match value:
        case list():
            return [_plain(item, feature) for item in value]
        case dict():
            return {key: _plain(item, feature.get(key)) for key, item in value.items()}
        case int() if isinstance(names := feature.get("names"), list):
            if value >= len(names):
                raise ValueError(f"label {value} is not among the {len(names)} that it names")
            return names[value] if value >= 0 else None  # -1 means "no label".
        case float():  # pandas makes floats of whole numbers if one is missing.
            return None if value != value else int(value) if value.is_integer() else value
        case bytes():
            return value.decode(errors="replace")
    return value if isinstance(value, str | int | None) else str(value)
