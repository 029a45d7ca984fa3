"""The benchmarks still fit the code that they measure. No time is compared with anything."""

import pytest
import yaml
from projects import ROOT


@pytest.fixture
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks import __main__

    return __main__


def printed(benchmarks, capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        benchmarks.run(*arguments)
    assert ended.value.code == 0
    return capsys.readouterr().out


def test_every_benchmark_is_listed_and_starts(benchmarks, capsys):
    for name in printed(benchmarks, capsys).partition("The names: ")[2].strip().split(", "):
        assert f"Usage: python -m benchmarks {name} " in printed(benchmarks, capsys, name, "--help")


def test_a_benchmark_prints_its_figures(benchmarks, capsys, corpora):
    output = printed(benchmarks, capsys, "reading", "--sentences=200", "--copies-of-conll=0")
    assert yaml.safe_load(output)["table.csv"]["peak_megabytes"] > 0


def test_a_race_alternates_and_takes_the_median_ratio(benchmarks):
    from benchmarks.shared import race

    order = []

    def side(name, seconds):
        return lambda repeat: order.append(name) or {"seconds": seconds[repeat]}

    found = race({"a": side("a", [1, 2, 4]), "b": side("b", [3, 20, 8])}, 3)
    assert found == {"a": {"seconds": 2, "ratio": 1}, "b": {"seconds": 8, "ratio": 3}}
    assert "".join(order) == "abbaab"
