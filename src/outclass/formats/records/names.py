"""Tells the role of a column, or of a key, from its name."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from outclass.advice import option
from outclass.formats.errors import Fault, excerpt
from outclass.formats.reading import ReadOptions, Role
from outclass.formats.records.cells import cell_items
from outclass.runtime.errors import suggest

USUAL, LIKELY, UNKNOWN = 1, 2, 4  # These are ranks. That of a role's own name is 0.
# Each role's names are listed by rank, in lower case and without spaces or punctuation.
_NAMES: dict[str, tuple[str, ...]] = {
    "word": ("tokens", "token|words?|form|tokenizedtext"),
    "tag": ("nertags", "ner|nertag|tags?|nerlabels?|bio|iob|biotags?"),
    "spans": ("", "entities|spans|annotations|ents"),
    "sentence": ("sentenceid", "sent(id)?|sentence(no|number|idx)?"),
    "text": (
        "text",
        "sentence1?|utterance|query|content|review|tweet|message|question1?|premise|text[1a]",
        ".+text|data|(abstract|body|comment|description|document|feedback|input|message|post|prompt"
        "|question|request|review|sentence|text|tweet|utterance)s?",
        "(headline|note|subject|summary|title)s?",
    ),
    "second": ("second", "sentence2|text[2b]|textpair|hypothesis|question2"),
    "aspect": ("aspectcategory", "aspect(term)?|span"),
    "label": (
        "label",
        "labels|class|intent|category|sentiment|polarity|target|relation|cats|stance|emotion"
        "|(gold|true|actual)(labels?|class)?|ytrue|groundtruth",
        "y|topics?|type|grade|verdict|[ck]at[eé]gor.+|klasse|[eé]tiquet.+"
        "|.*(label|class|intent|category|sentiment).*",
    ),
    "prediction": ("", "", ".*pred(?!icate).*|yhat|guess"),
}
SPLIT_OF = {"train": "train", "training": "train", "test": "test", "testing": "test"}
SPLIT_OF |= dict.fromkeys(("val", "dev", "valid", "validation"), "dev")
_WRITABLE = re.compile(r"\w([\w #.:/-]{0,40}\w)?")  # Other names are advised by their number.
_KEY = re.compile(r"(?i:(?:^|[\W_])(?:g?u+)?id|^idx)$|[a-z]I[dD]$")
_BOOKKEEPING = re.compile(
    "source|lang(uage)?|locale|split|set|fold|channel|url|link|file(name)?|path|author|year|month|ordinal|from|to|start|end"
    "|(user|annotat(or|ed)|worker|created|updated|meta|chunk|lemma|prob(?!lem)).*|u?pos(tags?)?"
    "|.*(date|time|timestamp|score|confidence)"
)


def plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


@lru_cache(maxsize=4096)
def rank(name: str, role: str) -> int:
    """Rank a name for a role. The lower the rank, the surer it is that the column has the role."""
    name = plain(name[:100]) or " "
    return next((n for n, names in enumerate(_NAMES[role]) if re.fullmatch(names, name)), UNKNOWN)


def usual_roles(names: Iterable[str]) -> set[str]:
    """Find the roles that these usually name. Each names only one, and a sentence is a text."""
    roles = ("text", "word", "tag", "sentence", "second", "label")
    firsts = (next((role for role in roles if rank(name, role) <= USUAL), "") for name in names)
    return set(filter(None, firsts))


def is_key(name: str) -> bool:
    """Tell whether a column of this name identifies rows. pandas leaves its index unnamed."""
    return bool(_KEY.search(name)) or plain(name) in ("unnamed0", "index", "row", "no")


def is_bookkeeping(name: str) -> bool:
    """Tell whether the name says that the column holds neither a text nor a label."""
    return is_key(name) or _BOOKKEEPING.fullmatch(plain(name[:100])) is not None


def id_among(names: Sequence[str]) -> str | None:
    """Find `id` anywhere, or a name such as `ticket_id` in first place. Later, it is another's."""
    usual = [name for name in names if plain(name) == "id"]
    return usual[0] if usual else names[0] if names and _KEY.search(names[0]) else None


def given_columns(names: Sequence[str], options: ReadOptions) -> dict[Role, str]:
    """Find the columns that the user chose, by name or else by number."""
    spellings = {str(number): name for number, name in enumerate(names, start=1)}
    spellings |= {name.casefold(): name for name in reversed(names)} | {n: n for n in names}
    given = {}
    for role, name in options.columns.items():
        if role == "prediction" and not options.is_prediction:
            continue
        if (found := spellings.get(name, spellings.get(name.casefold()))) is not None:
            given[role] = found
        elif role == "prediction" or not options.shares_columns:
            advice = suggest(name, names[:50])
            raise Fault(f"there is no column {excerpt(name)} for the {role}. {advice}")
    inputs = [given.get(role) for role in ("text", "word", "second")]
    if twice := next((given[r] for r in ("label", "tag") if given.get(r, ...) in inputs), None):
        raise Fault(f"the column {excerpt(twice)} cannot hold both the text and its labels.")
    return given


def columns_flag(names: Sequence[str], options: ReadOptions, **chosen: str | list[str]) -> str:
    """Write the whole option that makes this choice and keeps the user's earlier ones."""
    pairs = {str(role): name for role, name in options.columns.items()}
    for role, name in chosen.items():
        parts = (n if _WRITABLE.fullmatch(n) else str(names.index(n) + 1) for n in cell_items(name))
        pairs[role] = "+".join(parts)
    return option("columns", ",".join(map("=".join, pairs.items())))


def which_column(
    role: str, rivals: Sequence[str], names: Sequence[str], options: ReadOptions
) -> Fault:
    flags = " or ".join(columns_flag(names, options, **{role: name}) for name in rivals[:8])
    if role == "text" and len(rivals) == 2:
        both = columns_flag(names, options, text=rivals[0], second=rivals[1])
        flags += f" or, for a pair, {both}"
    if role == "label":
        every = columns_flag(names, options, label=list(rivals))
        flags += f" or, to give a text the labels of all, {every}"
    return Fault(f"is the {role} in {' or '.join(map(excerpt, rivals[:8]))}? Add {flags}.")
