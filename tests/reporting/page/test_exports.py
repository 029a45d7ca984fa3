import re
from html import unescape

from hypothesis import given
from hypothesis import strategies as st
from made_up import cell, runs, store
from markdown_it import MarkdownIt

from outclass.reporting.about import About
from outclass.reporting.page.exports import export, markdown
from outclass.reporting.page.latex import latex
from outclass.reporting.page.render import draw_report
from outclass.reporting.views import View


def test_a_report_exports_its_scores_and_comparisons(tmp_path):
    table = runs(cell("softmax", [0.5, 0.5, None]), cell("crf", [0.7] * 3), cell("adb", [0.1] * 3))
    tables = store(tmp_path, table, demonstration=True) / "tables"
    page = draw_report(tmp_path).read_text()
    files = {path.name: path.read_text() for path in tables.glob("*.[mt]*")}
    assert {*files, "main.csv"} == set(re.findall(r'href="tables/([^"]*)', page))
    scores = "curve-notes-test-f1-scores"
    assert "| softmax | <ins>50.0</ins><sub>0.0</sub> (2 of 3 runs) |" in files[f"{scores}.md"]
    assert "| crf | **70.0**<sub>0.0</sub> |" in files[f"{scores}.md"]
    assert (
        r"crf & \textbf{70.0}\textsubscript{0.0} & 70.0 to 70.0 & softmax & +20.0"
        in files[f"{scores}.tex"]
    )
    assert r"softmax & \underline{50.0}" in files[f"{scores}.tex"]
    assert (
        "adb & softmax & 20 & 2 (1 unfinished) & $-$40.0"
        in (files["curve-notes-test-f1-comparisons.tex"])
    )
    for text in files.values():
        assert "emonstration corpus" in text
        assert "encoder small-encoder" in text


@given(st.text("\\`*_[]()<>|&~$#!;\n ab", min_size=1))
def test_any_text_stays_text_in_markdown(name):
    html = MarkdownIt("js-default", {"html": True}).render(
        markdown(View("Title", [name, "n"], [[name, "1"]]))
    )
    cells = [unescape(text) for text in re.findall(r"<t[hd] [^>]*>([^<]*)</t", html)]
    assert cells == [" ".join(name.split()), "n", " ".join(name.split()), "1"]


def test_commands_stay_text_in_latex():
    name = "[a]\\input{x} 5% &\n\n$_#^~<|"
    escaped = (
        r"{[}a{]}\textbackslash{}input\{x\} 5\% \& \$\_\#"
        r"\textasciicircum{}\textasciitilde{}\textless{}\textbar{}"
    )
    assert latex(View(name, [name], [[name]]), name, "a", 3).count(escaped) == 3


def test_a_wide_and_long_table_fits_its_pages():
    text = latex(View("Wide", ["h"] * 12, [[f"row{n}"] * 12 for n in range(99)]), "", "a", 3)
    assert text.startswith("% Needs \\usepackage{booktabs,graphicx}.\n")
    boxes = re.findall(r"\\begin{table\*}(.*?)\\end{table\*}", text, re.S)
    rows = [re.findall(r"^row(\d+)", box, re.M) for box in boxes]
    assert [int(n) for box in rows for n in box] == list(range(99))
    assert max(map(len, rows)) <= 40
    assert text.count("Wide (continued)") == len(boxes) - 1


def test_similar_names_get_files_of_their_own(tmp_path):
    for name in ("../A b", "a_b"):
        export(
            View(name, ["a"], [], export=name), tmp_path, About(name="a", studies={}, datasets={})
        )
    assert sorted(path.name for path in tmp_path.glob("*.md")) == ["a-b.md", "a-b_1.md"]
