"""Describes the method that `fit` trains, and how well it did."""

from pathlib import Path
from statistics import fmean
from textwrap import fill, indent

from outclass.advice import option
from outclass.datasets.spec import DatasetInfo
from outclass.formats.errors import excerpt
from outclass.model.cross_validation import CrossValidation, Recall
from outclass.model.spec import FitSpec

_THRESHOLDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95)
_MISTAKES, _CONFIDENT = 10, 0.5
_TABLE_ROWS = 20
_HIDDEN_GAP = 0.05  # A mean recall this far below the overall score is worth a mention.


def describe_method(spec: FitSpec) -> str:
    setup, read = spec.setup, f"Read {spec.info.summary}.\n" if spec.info.summary else ""
    state = "frozen" if setup.training.freeze else "fine-tuned"
    return (
        f"{read}Training {setup.head.name} on {setup.baseline.name}, {spec.reason}.\n"
        f"The encoder is {spec.encoder.name}, {state}. {spec.encoder_reason}"
    ).rstrip()


def describe_validation(validation: CrossValidation | None, info: DatasetInfo, quotes: bool) -> str:
    """Say how well the model did. With `quotes`, end with the sentences that it got wrong."""
    if validation is None:
        return (
            "Most labels have a single example, apart from its near copies. That is too few to say "
            "how well the model does, to calibrate its scores, or to set a sound boundary for "
            "rejecting texts. Add more of each."
        )
    parts = [_estimate(validation, info), _rejection(validation), _recalls(validation)]
    parts += [_thresholds(validation), _mistakes(validation) if quotes else ""]
    return "\n\n".join(filter(None, parts))


def _estimate(validation: CrossValidation, info: DatasetInfo) -> str:
    expected = validation.estimate
    metric = "an accuracy" if info.metric == "accuracy" else "an F1"
    basis = f"in {expected.folds}-fold cross-validation"
    if expected.folds == 1:
        basis = "on one fifth of your sentences, held out"
    spread = f"95% interval {100 * expected.low:.0f} to {100 * expected.high:.0f}"
    told = f"It had {metric} of about {100 * expected.mean:.0f} {basis} ({spread})"
    if points := round(100 * validation.optimism):
        told += f", after taking off {points} for having been chosen on the same sentences"
    told += ". Expect about that on text like yours."
    shares = [recall.share for recall in validation.recalls if recall.share is not None]
    if shares and fmean(shares) < expected.mean - _HIDDEN_GAP:
        told += f" But the mean recall of a label is only {100 * fmean(shares):.0f}."
    if info.lacks_universum:
        told += (
            f" Your file has no example of '{info.universum}', so this score does not show"
            " how well the model recognises such texts."
        )
    return told


def _rejection(validation: CrossValidation) -> str:
    if not (shares := validation.rejection()):
        return ""
    worst = min(shares, key=shares.__getitem__)
    return (
        f"Expect it to reject roughly {fmean(shares.values()):.0%} of texts on a new topic that is "
        "as close to your labels as they are to each other. That is the share of a label's texts "
        f"that got '{validation.dataset.universum}' when the label was hidden from training. It "
        f"was lowest for {worst}, at {shares[worst]:.0%}."
    )


def _recalls(validation: CrossValidation) -> str:
    def percent(recall: Recall) -> str:
        return "untested" if recall.share is None else f"{recall.share:.0%}"

    recalls = validation.recalls
    lines = [
        "Each label's recall, which is the share of its held-out examples that were found:",
        "    Recall  Examples  Label",
        *(f"  {percent(r):>8}  {r.tested:8,}  {r.label}" for r in recalls[:_TABLE_ROWS]),
    ]
    if rest := ", ".join(f"{r.label}={percent(r)}" for r in recalls[_TABLE_ROWS:]):
        lines.append(indent(fill(f"The others: {rest}.", 98, break_on_hyphens=False), "  "))
    return "\n".join(lines)


def _thresholds(validation: CrossValidation) -> str:
    if not (rows := list(validation.tradeoffs(_THRESHOLDS))):
        return ""
    task = validation.dataset.task
    title = f"{task.key.capitalize()} kept" if task.finds else "Answered"
    lines = [
        f"With {option('threshold')}, `predict` gives fewer answers, and more are right:",
        f"  Threshold  {title}  Right, of those"
        + "  New topics rejected" * bool(validation.hidden),
    ]
    for row in rows:
        line = f"  {row.threshold or 'none':>9}  {row.answered:{len(title)}.0%}"
        line += f"  {row.precision:15.0%}"
        rejected = validation.rejection(row.threshold).values()
        lines.append(f"{line}  {fmean(rejected):19.0%}" if rejected else line)
    return "\n".join(lines)


def _mistakes(validation: CrossValidation) -> str:
    sure = [mistake for mistake in validation.mistakes() if mistake.confidence >= _CONFIDENT]
    lines = ["Its most confident mistakes on held-out sentences. Check their labels:"]
    for mistake in sure[:_MISTAKES]:
        file, line = mistake.sentence.origin or ("", 0)
        gold, predicted = (excerpt(mistake.describe(s)) for s in (mistake.gold, mistake.predicted))
        lines.append(f"  {_short(file)}:{line}: {excerpt(mistake.text, 80)}")
        lines.append(f"    labelled {gold}, but predicted {predicted} ({mistake.confidence:.2f})")
    return "\n".join(lines) if sure else ""


def _short(file: str) -> Path:
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
