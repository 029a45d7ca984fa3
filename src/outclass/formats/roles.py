"""Which column of a table, or key of a record, holds what."""

import re
from collections.abc import Mapping, Sequence

from outclass.data.excerpts import excerpt
from outclass.errors import InputError, suggest
from outclass.formats.base import ReadOptions, Role

# In lower case, without spaces or punctuation. A role's first name wins over its others.
_NAMES: dict[Role, str] = {
    "word": "tokens token words word form",
    "tag": "nertags nertag ner tags tag nerlabels nerlabel bio iob biotag biotags",
    "sentence": "sentenceid sentid sentence sent sentenceno sentencenumber sentenceidx",
    "text": "text sentence utterance query content review tweet message comment document question "
    "data premise sentence1 text1 texta question1",
    "second": "second sentence2 text2 textb textpair hypothesis question2",
    "label": "label labels goldlabel class intent category sentiment polarity target relation cats",
}
SPAN_KEYS = ("entities", "spans", "annotations", "ents")
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_CATEGORY = ["category", "aspectcategory", "aspect"]
_KEY = re.compile(r"(?i:(?:^|[\W_])(?:g?u+)?id|^idx)$|[a-z]I[dD]$")


def plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def usual_roles(names: Sequence[str]) -> set[Role]:
    """The roles that these are usual names of; each name counts for one."""
    return {_ROLES[name] for name in map(plain, names) if name in _ROLES}


def is_key(name: str) -> bool:
    """Whether a column of this name tells the rows apart. pandas leaves its index unnamed."""
    return bool(_KEY.search(name)) or plain(name) in ("", "unnamed0", "index", "row", "no")


def id_among(names: Sequence[str]) -> int | None:
    """`id` anywhere, or a name such as `ticket_id` in first place. Later, it is another's id."""
    usual = [at for at, name in enumerate(names) if plain(name) == "id"]
    return usual[0] if usual else 0 if names and _KEY.search(names[0]) else None


class Roles:
    """Finds a role among `names`: where the options say, or else by its usual names."""

    def __init__(self, names: Sequence[str], options: ReadOptions):
        self.names, self.options = names, options
        self.given = {role: self._given(role, name) for role, name in options.columns.items()}

    def find(self, role: Role) -> int | None:
        if role in self.given:
            return self.given[role]
        usual = _NAMES[role].split()
        if role == "second" and self.options.predicting == "aspect":
            usual = _CATEGORY
        free = [at for at in range(len(self.names)) if at not in self.given.values()]
        found = [at for at in free if plain(self.names[at]) == usual[0]] or [
            at for at in free if plain(self.names[at]) in usual
        ]
        if len(found) > 1:
            rivals = " or ".join(excerpt(self.names[at]) for at in found)
            raise InputError(f"is the {role} in {rivals}? {_remedy(role)}")
        return found[0] if found else None

    def find_id(self) -> int | None:
        found = id_among(self.names)
        return self.given.get("id", None if found in self.given.values() else found)

    def need(self, *roles: Role) -> int:
        """The first of these roles that is given or, failing that, found."""
        for role in sorted(roles, key=lambda role: role not in self.given):
            if (found := self.find(role)) is not None:
                return found
        names = ", ".join(excerpt(name, 30) for name in self.names[:20])
        if roles[0] == "label":
            raise InputError(
                f"no label column was found among {names}. Is the file labelled? {_remedy('label')}"
            )
        raise InputError(f"which of {names} holds the {roles[0]}? {_remedy(roles[0])}")

    def describe(self, chosen: Mapping[Role, int | None]) -> str:
        """As the option would say it."""
        return ",".join(
            f"{role}={self.names[at] or at + 1}" for role, at in chosen.items() if at is not None
        )

    def _given(self, role: Role, name: str) -> int:
        for spelt in (str, str.casefold):
            if spelt(name) in (names := list(map(spelt, self.names))):
                return names.index(spelt(name))
        if name in (numbers := [str(at + 1) for at in range(len(self.names))]):
            return numbers.index(name)
        raise InputError(
            f"there is no column {excerpt(name)} for the {role}. {suggest(name, self.names)}"
        )


def _remedy(role: Role) -> str:
    return f"Set columns, as in `columns: {{{role}: NAME}}` or `--columns {role}=NAME`."
