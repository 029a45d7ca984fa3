"""An experiment cut down to one tiny run of each kind, to try a profile with."""

from dataclasses import replace

from outclass.experiment.choices import Choice
from outclass.experiment.schema import Experiment, Study

_SENTENCES = 16
_TRAINING = {"epochs": 1, "dev_size": _SENTENCES}


def smoke_test(experiment: Experiment) -> Experiment:
    studies = {name: _tiny(study) for name, study in experiment.studies.items()}
    return experiment.model_copy(update={"name": f"{experiment.name}-smoke", "studies": studies})


def _tiny(study: Study) -> Study:
    def short(head: Choice) -> Choice:
        ensemble = head.ensemble and min(head.ensemble, 2)
        return replace(head, training=head.training | _TRAINING, ensemble=ensemble)

    tiny = {
        "heads": list(map(short, study.heads)),
        "sizes": [_SENTENCES],
        "test_size": _SENTENCES,
        "entity_share": [None],
        "ensemble": min(study.ensemble, 2),
        "tuning": study.tuning and study.tuning.model_copy(update={"trials": 2}),
        "external": [],
        "claims": None,
        "folds": 2,
    }
    return study.model_copy(update=tiny | dict.fromkeys(("partitions", "seeds", "repeats"), 1))
