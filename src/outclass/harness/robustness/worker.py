"""Runs in TextFlint's environment, where outclass is not installed.

Each line of input is `[name, samples]` in JSON, and is answered by a line with the results.
"""

import json
import os
import random
import sys
import sysconfig
import traceback
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

_Fields = dict[str, Any]


class NetworkForbidden(BaseException):
    """This is not an Exception, which TextFlint would catch and turn into a missing result."""


def forbid_network(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        raise NetworkForbidden(f"TextFlint may not use the network: {event}{arguments}")


def _module(name: str) -> Any:
    return import_module(f"textflint.{name}")


def _prepare(name: str) -> Any:
    def kind(module: str) -> Any:
        return _module(f"generation.transformation.{module}")

    match name:
        case "CrossCategory" | "OOV":
            return kind("NER.swap_ent").SwapEnt(name)
        case "SpellingError":
            return kind("UT.spelling_error").SpellingError()
        case "AppendIrr":
            return kind("UT.append_irr").AppendIrr()
        case "SwapEnt":
            return kind("RE.swap_ent").SwapEnt("lowfreq")
    transformation = kind("RE.insert_clause").InsertClause()
    transformation.get_clause = _clause_finder()
    return transformation


def _clause_finder() -> Callable[[str], str]:
    table = json.loads(Path(os.environ["TR_CACHE_DIR"], "clauses.json").read_bytes())
    clauses = {argument.replace(" ", "%20"): table[argument] for argument in table}
    return lambda query: random.choice(clauses.get(query) or clauses.get("*") or [""])


def _apply(transformation: Any, fields: _Fields) -> _Fields | None:
    samples = _module("input.component.sample")
    random.seed(fields.pop("seed"))
    try:
        if "subj" in fields:
            sample, field = samples.RESample(fields), "x"
        else:
            sample, field = samples.NERSample(fields), "text"
            for index in fields.get("protected", ()):
                sample.text.set_mask(index, _module("common.settings").TASK_MASK)
        results = transformation.transform(sample, n=1, field=field)
        return results[0].dump() if results else {}
    except Exception:
        traceback.print_exc()
        return None


def main() -> None:
    sys.addaudithook(forbid_network)
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # TextFlint prints as it works.
    # It derives module names from relative paths, in which no other folder may bear its name.
    os.chdir(sysconfig.get_path("purelib"))
    for line in sys.stdin:
        name, samples = json.loads(line)
        transformation, results = _prepare(name), []
        names = transformation.res_dic if name in ("CrossCategory", "OOV") else {}
        for fields in samples:
            if names:  # TextFlint removes each name that it meets from its lists.
                transformation.res_dic = defaultdict(list, {kind: [*names[kind]] for kind in names})
            results.append(_apply(transformation, fields))
        if len(results) > 1 and all(result is None for result in results):
            sys.exit("It failed on every sentence.")
        print(json.dumps(results), file=answers, flush=True)


if __name__ == "__main__":
    main()
