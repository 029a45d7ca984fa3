"""The commit that an encoder's branch stands for, so that one key means one set of weights."""

import re
from collections.abc import Iterable
from dataclasses import replace

from outclass.encoders.pretrained import Pretrained, fetch
from outclass.files import digest, read_json
from outclass.harness.runs import layout
from outclass.harness.runs.records import Records, now
from outclass.runtime.errors import InputError


def pinned(encoder: Pretrained, records: Records, download: bool) -> Pretrained:
    """Take the commit that was first fetched for these results, or else the one fetched now.

    Without `download`, an encoder that is not on this machine stays as it is, and has no runs.
    """
    if encoder.folder or re.fullmatch(r"[0-9a-f]{40}", encoder.revision):
        return encoder
    if record := records.first("encoders", digest(encoder.identity)):
        commit = record["commit"]
    elif (note := layout.encoder_file(encoder)).is_file():  # Stores had it here before records.
        commit = read_json(note)["revision"]
    else:
        try:
            commit = fetch(encoder, download).name  # A snapshot's folder is named after its commit.
        except InputError:
            if download:
                raise
            return encoder
    return replace(encoder, revision=commit, branch=encoder.revision)


def record_commits(encoders: Iterable[Pretrained], records: Records) -> None:
    for encoder in encoders:
        name = f"{encoder.name}@{encoder.branch}"
        if encoder.branch and not records.files("encoders", digest(name)):
            content = {"encoder": name, "commit": encoder.revision, "made": now()}
            records.add("encoders", name, digest(name), content)
