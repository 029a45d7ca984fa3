"""The summary that opens a page and makes up a report's README."""

import html

import pytest
from made_up import add_table, cell, grid, runs, section_of, store, update
from made_up_claims import conll, stored
from matplotlib.image import imread

from outclass.reporting.page import verdicts
from outclass.reporting.page.figures.forest import COLOURS
from outclass.reporting.page.figures.matrix import confusion_matrices
from outclass.reporting.page.first_screen import first_screen
from outclass.reporting.page.render import draw_report
from outclass.reporting.page.verdicts import paper_verdicts
from outclass.reporting.stored import read_report

OWN = {"task": "ner", "metric": "f1", "universum": "O", "own": True}


def summary_of(folder):
    report = read_report(folder)
    return first_screen(report, list(paper_verdicts(report)))


@pytest.fixture
def claims(tmp_path):
    folder = stored(tmp_path, conll("ova-auc"), conll("softmax", -0.05), conll("crf", 0.08))
    update(folder, "claims", "published")
    return folder


def test_claims_open_with_a_tally_and_a_forest_plot(claims):
    summary = summary_of(claims)
    (primary, limits, _), (_, scope, tally, against) = summary.sentences, summary.others
    assert "In a setting that differs from the paper's, we find a gain (“holds here”)" in primary
    assert "The mean is 51.4 against the rival's 46.4, a difference of +5.0 points" in primary
    assert "26.8" not in primary  # Runs in another setting say nothing of the paper's gain.
    assert "encoder: small-encoder (the paper has bert-base-cased)" in limits
    assert "the verdicts apply only to ours" in scope
    assert tally == "In ours, 1 result supports a claim and 1 contradicts one (1 with a caveat)."
    assert "against claim 2, “AUC training beats a CRF" in against
    for figure in (summary.picture.figure, summary.picture.for_screens):
        marks = [(line.get_marker(), line.get_xdata()[0]) for line in figure.axes[0].lines]
        assert [x for marker, x in marks if marker == "o"] == pytest.approx([5, -8])
        dots = [line.get_mfc() for line in figure.axes[0].lines if line.get_marker() == "o"]
        assert dots == [COLOURS["supported"], "white"]  # The second has a caveat.
        assert next(x for marker, x in marks if marker == "D") == pytest.approx(26.8, abs=0.05)


def test_a_doubtful_published_figure_is_said_to_be_so(claims):
    (paper,) = paper_verdicts(read_report(claims))
    doubted = [r.row.id for r in paper.results if "fault of the copy" in r.evidence]
    assert doubted == ["auc-beats-crf"]
    assert summary_of(claims).picture.caption.count("gives the CRF a score of zero") == 1


@pytest.mark.parametrize(("recipe", "is_ours"), [("tuned", True), ("published", False)])
def test_a_verdict_on_our_variant_is_marked_as_one(tmp_path, recipe, is_ours):
    gains = {"coolu": 0, "softmax": -0.05, "ova-auc": 0.05}
    cells = (conll(head, gain, recipe=recipe) for head, gain in gains.items())
    folder = stored(tmp_path, *cells, claims=["coolu", "ova-auc"])
    update(folder, "claims", "published")
    results = [r for paper in paper_verdicts(read_report(folder)) for r in paper.results]
    marked = {r.row.id: "our variant" in r.setting for r in results}
    assert marked["coolu-beats-softmax"] == is_ours
    assert not marked["auc-beats-softmax"]
    (table,) = verdicts.views(read_report(folder))
    assert any("(our variant)" in row[0].text for row in table.rows) == is_ours
    picture = summary_of(folder).picture
    assert ("our variant" in picture.caption) == is_ours
    for figure in (picture.figure, picture.for_screens):
        assert any("our variant" in text.get_text() for text in figure.axes[0].texts) == is_ours


def test_the_readme_repeats_the_page_and_is_replaced_only_while_unedited(claims):
    page, readme = html.unescape(draw_report(claims).read_text()), claims / "README.md"
    summary = summary_of(claims)
    for sentence in (*summary.sentences, *summary.others):
        assert sentence in page
        assert sentence in readme.read_text()
    readme.write_text(edited := "Our notes.\n" + readme.read_text())
    draw_report(claims)
    assert readme.read_text() == edited


def test_own_data_opens_with_curves_and_the_command_for_the_best_method(tmp_path):
    scores = {"softmax": 0.5, "crf": 0.7, "ova-auc": 0.6}
    cells = [
        cell(head, [score + gain + noise for noise in (0, 0.01, -0.01)], size=size, folds=3)
        for head, score in scores.items()
        for size, gain in (("20", 0), ("all", 0.1))
    ]
    for run in (run for rows in cells for run in rows if run["size"] == "all"):
        run["train_sentences"] = 200
    summary = summary_of(
        store(tmp_path, runs(*cells), datasets={"notes": OWN}, file="my test.yaml")
    )
    assert "crf had the highest score of 3 methods: F1 80.0%" in summary.sentences[0]
    assert len(summary.sentences) <= 5
    assert summary.command == "outclass fit 'my test.yaml' --head crf --out model"
    curves = {tuple(line.get_ydata().round()) for line in summary.picture.figure.axes[0].lines}
    assert curves == {(50, 60), (70, 80), (60, 70)}


@pytest.mark.parametrize(
    ("gains", "ending"),
    [
        ((0.2, 0.2, 0.001), "). With 5 and 10 training examples of each label, it is {} better."),
        ((-0.2, 0.2, 0.2), "). With 5 training examples of each label, it is {} worse."),
        ((0, 0.2, 0.2), ")."),
    ],
)
def test_the_lead_is_told_with_the_smaller_sizes_that_differ_from_it(tmp_path, gains, ending):
    cells = []
    for size, gain in zip(["5-shot", "10-shot", "20-shot"], gains, strict=True):
        scores = [0.5 + gain + noise for noise in (0.01, -0.01, 0.02, -0.02, 0)]
        cells += [cell("softmax", [0.5] * 5, size=size), cell("crf", scores, size=size)]
    lead = summary_of(store(tmp_path, runs(*cells))).sentences[1]
    assert lead.endswith(ending.format("significantly"))


def test_every_corpus_has_a_sentence_and_a_panel(tmp_path):
    curves = grid(["softmax", "crf"], size=["20", "50"], dataset=["news", "mail"])
    dots = grid(["softmax", "mine"], study=["other"], dataset=["chat"])
    summary = summary_of(store(tmp_path, runs(*curves, *dots)))
    winners = [summary.sentences[0], *summary.others]
    for figure in (summary.picture.figure, summary.picture.for_screens):
        for corpus, panel, told in zip(["news", "mail", "chat"], figure.axes, winners, strict=True):
            assert panel.get_title() == corpus
            assert f"test set of {corpus}" in told


def test_a_thousand_japanese_labels_give_a_short_figure_that_keeps_them_as_text(tmp_path):
    (finished,) = grid(["softmax"], size=["20"])
    rows = [
        run | {"label": f"予約{n}", "rmssd": 1 + n, "msd": 1, "points": 9}
        for run in finished
        for n in range(1000)
    ]
    page = draw_report(add_table(store(tmp_path, runs(finished)), "compactness", rows))
    (drawn,) = tmp_path.glob("figures/*compactness*.svg")
    assert "予約999" in drawn.read_text()
    assert "image/svg+xml" in page.read_text()
    assert max(len(imread(file)) for file in tmp_path.glob("figures/*.png")) < 2000


def test_a_corpus_with_no_universum_has_a_confusion_matrix(tmp_path):
    finished = cell("softmax", [0.5], metric="accuracy")
    answers = [("a", "a", "correct", 3), ("b", "a", "wrong-label", 2), ("b", "b", "correct", 5)]
    names = ("gold", "predicted", "kind", "examples")
    rows = [finished[0] | dict(zip(names, answer, strict=True)) | {"n": 1} for answer in answers]
    closed = {"notes": {"task": "text", "metric": "accuracy", "universum": None}}
    folder = add_table(store(tmp_path, runs(finished), datasets=closed), "confusion-matrix", rows)
    draw_report(folder)
    (plot,) = confusion_matrices(section_of(folder))
    assert [text.get_text() for text in plot.figure.axes[0].texts] == ["3", "2", "5"]
