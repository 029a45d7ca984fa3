"""JSON records to predict on. Every record is an entry, and JSON Lines come a block at a time."""

from pathlib import Path

from outclass.errors import InputError
from outclass.formats.base import Entry, ReadOptions, located
from outclass.formats.exports import unlabelled
from outclass.formats.json_layouts import (
    Records,
    as_records,
    records_in,
    rows_by_columns,
    unexpected,
)
from outclass.formats.json_records import CATEGORY, choose_keys, words_in
from outclass.formats.json_text import parse_document, parse_records
from outclass.formats.label_studio import refuse_address
from outclass.formats.roles import Roles, usual_roles
from outclass.formats.streams import Block
from outclass.formats.unlabelled_rows import with_evident_text


def is_json_lines(start: str, path: Path, options: ReadOptions) -> bool:
    """Whether the first line is one record: no part of one, and no list of them."""
    line, _, rest = start.strip().partition("\n")
    try:
        if not line.startswith("{") or not isinstance(record := parse_document(line, path), dict):
            return False
    except InputError:
        return False
    holds_records = any(isinstance(value, list) for value in record.values()) and not (
        set(options.columns.values()) & set(record)
        or usual_roles([key for key in record if key != "data"])
    )
    return bool(rest) or not (holds_records or rows_by_columns(record))


class RecordReader:
    def __init__(self, path: Path, options: ReadOptions, is_export: bool):
        self.path, self.options, self.is_export = path, options, is_export
        self._keys: dict[str, None] = {}  # those that have had a role, which a record may omit

    def lines(self, block: Block) -> list[Entry]:
        values = parse_records(block.text, self.path, block.line)
        return self.entries_in(as_records(values, self.path))

    def whole(self, text: str) -> list[Entry]:
        return self.entries_in(records_in(text, self.path))

    def entries_in(self, records: Records) -> list[Entry]:
        if not records:
            return []
        if self.is_export:
            records = [(line, unlabelled(record)) for line, record in records]
        keys = list(self._keys | dict.fromkeys(key for _, record in records for key in record))
        with located(self.path, records[0][0]):
            roles = Roles(keys, self.options)
            if not self._keys:
                sample = [[record.get(key) for key in keys] for _, record in records[:200]]
                roles = with_evident_text(roles, sample)
                self.options = roles.options
            chosen = choose_keys(roles, records) | {"id": roles.find_id()}
        key = {role: keys[at] for role, at in chosen.items() if at is not None}
        self._keys |= dict.fromkeys([*key.values(), *(keys[at] for at in roles.given.values())])
        entries = []
        for line, record in records:
            row = {role: record.get(name) for role, name in key.items()}
            if "word" in row:
                words = tuple(words_in(row["word"], self.path, line))
                entries.append(Entry(line, row.get("id"), words))
                continue
            # An empty cell or a skipped task, exported.
            is_null = row["text"] is None and (key["text"] in record or not record)
            text, second = "" if is_null else row["text"], row.get("second") or ""
            if self.options.aspects == "categories":
                second = second or record.get(CATEGORY) or ""
            if not isinstance(text, str) or not isinstance(second, str):
                found = second if isinstance(text, str) else text
                raise unexpected(f"a text in '{key['text']}'", found, self.path, line)
            refuse_address(text, self.path, line, remote=self.is_export)
            entries.append(Entry(line, row.get("id"), text, second))
        return entries
