import re

import numpy as np
import pytest
import yaml
from made_up import cell, runs, store, update
from projects import LEARNS
from scipy import stats

from outclass.harness.experiment.power import power_warnings
from outclass.harness.workflow.schedule import Schedule
from outclass.reporting.page.render import draw_report
from outclass.reporting.tables import read_table
from outclass.runtime.errors import InputError

BASE = np.array([0.50, 0.56, 0.47, 0.53, 0.51])
NOISE = np.array([0.002, -0.003, 0.001, 0.003, -0.003])
CLAIM = """\
claims:
  crf-helps:
    statement: A CRF beats softmax
    candidate: crf
    reference: softmax
"""


def judged(folder, cells, **claim):
    file = {"claims": {"mine": {"statement": "It helps"} | claim}}
    store(folder, runs(*cells), studies={"curve": {"own_claims": [file]}})
    update(folder, "claims", "published")
    return read_table(folder / "tables", "claims")


def test_a_claim_about_a_plug_in_pools_the_cells_that_it_names(tmp_path):
    gains = {"20": 0.06, "50": 0.02, "500": -0.3}
    cells = [cell("softmax", BASE, size=size) for size in gains]
    for size, gain in gains.items():
        cells += [cell("focal", BASE + gain + NOISE, size=size, variant="gamma=0.5")]
        cells += [cell("focal", BASE - 0.4, size=size, variant="gamma=9")]
    sides = {"candidate": {"head": "focal", "variant": "gamma=0.5"}, "reference": "softmax"}
    (row,) = judged(tmp_path, cells, **sides, where={"size": [20, 50]}).itertuples()
    expected = stats.ttest_1samp(0.04 + NOISE, 0)
    assert [row.ci_low, row.ci_high] == pytest.approx(expected.confidence_interval())
    assert (row.p, row.pairs, row.cells) == (pytest.approx(expected.pvalue), 10, 2)
    assert (row.verdict, row.scope, row.effect_size) == ("supported", "elsewhere", "")


@pytest.mark.parametrize(
    "other", [{"decoder": "valid"}, {"encoder": "large"}, {"recipe": "published"}]
)
@pytest.mark.parametrize(("margin", "verdict"), [(2, "supported"), (0.2, "contradicted")])
def test_any_axis_can_be_crossed_and_the_margin_decides(tmp_path, other, margin, verdict):
    usual = {"decoder": "greedy", "encoder": "small-encoder", "recipe": "tuned"}
    cells = [cell("crf", BASE), cell("crf", BASE + 0.01 + NOISE, **other)]
    sides = {"candidate": other, "reference": {axis: usual[axis] for axis in other}}
    (row,) = judged(tmp_path, cells, **sides, expects="same", margin_points=margin).itertuples()
    assert (row.ours, row.verdict) == (pytest.approx(0.01), verdict)


def test_a_claim_without_finished_runs_is_not_run(tmp_path):
    for cells in ([cell("crf", BASE)], [cell("crf", BASE), cell("softmax", [None] * 5)]):
        found = judged(tmp_path, cells, candidate="crf", reference="softmax")
        assert list(found.verdict) == ["not run"]


def test_its_text_stays_text(tmp_path):
    cells = [cell("softmax", BASE), cell("crf", BASE + 0.1 + NOISE)]
    statement = r"=1 <script>{{ 7 }} & \input{x} 5%"
    judged(tmp_path, cells, statement=statement, candidate="crf", reference="softmax")
    page = draw_report(tmp_path).read_text()
    assert r"<b>=1 &lt;script&gt;{{ 7 }} &amp; \input{x} 5%.</b>" in page
    assert ">holds here<" in page
    assert r"\& \textbackslash{}input\{x\} 5\%" in (tmp_path / "tables/verdicts.tex").read_text()
    assert ",'=1 <script>" in (tmp_path / "tables/claims.csv").read_text()


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("- a list", 1, "expected a key 'claims'"),
        ("claims: {}", 1, "give 1 to 100 claims"),
        (CLAIM.replace("candidate: crf", "candidate: crff"), 4, "no cell.*Did you mean 'crf'"),
        (CLAIM.replace("candidate: crf", "candidate: softmax"), 2, "matches no pair of cells"),
        (CLAIM.replace("reference", "referense"), 5, "Did you mean 'reference'"),
        (CLAIM + "    where: {size: [10, 99]}", 6, "size '99'. Choose from: 10"),
        (CLAIM + "    where: {encoder: roberta-base}", 6, "has the encoder"),
        (CLAIM + "    expects: same", 2, "margin_points: 0.5"),
        (CLAIM + "    margin_points: 1", 2, "goes with 'expects: same'"),
        (CLAIM + "    measure: perturbed", 6, "Add 'robustness'"),
        (CLAIM + "    measure: confusion", 6, "only one-vs-all heads"),
        (CLAIM + CLAIM.removeprefix("claims:\n"), 6, "appears twice"),
    ],
)
def test_a_fault_is_shown_with_its_file_line_and_remedy(project, text, line, message):
    (project.folder / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.yaml:{line}: .*{message}"):
        project.write(heads=["softmax", "crf"], claims="mine.yaml").plan()


def test_a_missing_file_and_a_runaway_one_are_refused(project):
    with pytest.raises(InputError, match=r"experiment\.yaml:\d+: .*not a paper.*ova-auc or coolu"):
        project.write(claims="mine.yaml").plan()
    (project.folder / "mine.yaml").write_text("claims: &loop [*loop]")
    with pytest.raises(InputError, match="beyond the limit"):
        project.plan()


def test_the_warning_of_too_few_pairs_counts_the_same_family_however_studies_are_split(project):
    content = yaml.safe_load(project.write(partitions=3).file.read_text())
    study = content["studies"]["main"]
    for groups in ([["crf", "ova-auc"]], [["crf"], ["ova-auc"], ["crf"]]):
        content["studies"] = {
            f"s{n}": study | {"heads": ["softmax", *heads]} for n, heads in enumerate(groups)
        }
        project.file.write_text(yaml.safe_dump(content))
        counts = re.findall(r"over (\d+) comparisons", " ".join(power_warnings(project.plan())))
        assert counts == ["2"]  # and studies that share a warning get it once


def test_a_claim_is_judged_by_the_workflow_and_editing_it_trains_nothing(project):
    file = project.folder / "mine.yaml"
    file.write_text(CLAIM + f"    where: {{encoder: {project.encoder}}}")
    study = {"heads": ["softmax", "crf"], "partitions": 2, "decoder": ["greedy", "valid"]}
    assert len(project.write(**study, training=LEARNS, claims=["ova-auc", "mine.yaml"]).work()) == 4
    found = project.table("claims").query("id == 'crf-helps'")
    assert list(found.decoder) == ["greedy", "valid"]
    assert set(found.interval_covers) == {"runs and test sentences"}
    fingerprint = Schedule(project.plan()).fingerprint
    file.write_text(file.read_text() + "\n    expects: lower")
    edited = Schedule(project.plan())
    assert edited.fingerprint != fingerprint  # so the tables are made again
    assert not edited.remaining.needs
