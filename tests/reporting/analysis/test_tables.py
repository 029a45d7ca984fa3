import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from made_up import cell, runs

from outclass.reporting.tables import make_table, read_table, write_table
from outclass.runtime.errors import InputError


@pytest.mark.parametrize("name", ["NA", "007", "nan", "1e3", "数据"])
def test_values_and_types_come_back(tmp_path, name):
    table = runs(cell("crf", [1 / 3, None], dataset=name, entity_share="0.10"))
    write_table(tmp_path, "runs", table)
    pd.testing.assert_frame_equal(read_table(tmp_path, "runs"), table, check_exact=True)


@given(st.text("=+-@'\"\t\r\n, a\u2028"))
@example("a\rb")
def test_any_text_comes_back(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("tables")
    write_table(
        folder, "skipped", make_table("skipped", [{"study": "", "what": "", "reason": text}])
    )
    assert list(read_table(folder, "skipped").reason) == [text]


def test_formulas_become_text_but_negative_numbers_do_not(tmp_path):
    write_table(tmp_path, "any", pd.DataFrame({"label": ["=1+1", "@x"], "gain": [-0.5, 1]}))
    assert (tmp_path / "any.csv").read_text() == "label,gain\n'=1+1,-0.5\n'@x,1.0\n"


def test_only_optional_tables_may_be_absent(tmp_path):
    assert list(read_table(tmp_path, "skipped")) == ["study", "what", "reason"]
    with pytest.raises(InputError, match=r"runs\.csv: cannot read"):
        read_table(tmp_path, "runs")


@pytest.mark.parametrize("values", [[], [0.25, 0.5]])
def test_a_table_from_an_earlier_release_gets_the_defaults(tmp_path, values):
    table = runs(cell("crf", values, clean_value=float("nan"), engine="", stand_ins=""))
    earlier = table.loc[:, :"entity_share_reached"].drop(columns="decoder")
    earlier.to_csv(tmp_path / "runs.csv", index=False)
    pd.testing.assert_frame_equal(read_table(tmp_path, "runs"), table)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-30], "runs.csv:3: expected 26 fields"),
        (lambda text: text.replace(b"0.25", b"high"), "runs.csv:2: 'value' must be a number"),
        (lambda text: text.replace(b"f1,1,", b"f1,,"), "runs.csv:3: 'partition' must be a whole"),
        (lambda text: text.replace(b"status", b"state"), "runs.csv:1: the header lacks status"),
        (lambda text: text + b'"open', "runs.csv:4: unexpected end"),
        (lambda text: b"", "runs.csv:1: the header lacks"),
        (lambda text: b"\xff\xfe" + text, "not UTF-8"),
    ],
)
def test_damage_is_located(tmp_path, damage, message):
    write_table(tmp_path, "runs", runs(cell("crf", [0.25, 0.5])))
    path = tmp_path / "runs.csv"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        read_table(tmp_path, "runs")
