"""What a kept model and its export answer, and what their folders do and do not hold."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
from building import about
from projects import ROOT
from safetensors.torch import load_file
from threadpoolctl import threadpool_info, threadpool_limits

import outclass
from outclass.cli.export import export
from outclass.cli.predict import predict
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.formats import read_file
from outclass.methods.registry import heads
from outclass.model.export.to_onnx import export_onnx
from outclass.runtime.bloom_filter import BloomFilter
from outclass.runtime.errors import InputError
from outclass.runtime.onnx_model import OnnxModel
from outclass.runtime.sentences import Sentence, fingerprint
from outclass.runtime.word_tokenizer import WordTokenizer
from outclass.training.model import Model

NOTES = PACKAGE_DATA / "sample/ner/dev.conll"
RELEASED = ROOT / "tests/formats/format-2/models"
TEXT = "Zoë Müller flew from Trieste to São Paulo's first office."


@pytest.fixture(scope="module")
def made(tmp_path_factory, toy_encoder):
    folder = tmp_path_factory.mktemp("made")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr("outclass.cli.export.limit_threads", lambda threads: None)
        outclass.fit(NOTES, encoder=toy_encoder).save("model")
        export(Path("model"), "onnx", Path("onnx"))
    return folder


@pytest.fixture(params=["model", "onnx"])
def folder(request, made, tmp_path):
    return shutil.copytree(made / request.param, tmp_path / "copy")


def zero_some(file):
    content = file.read_bytes()
    middle = len(content) // 2
    file.write_bytes(content[:middle] + bytes(2000) + content[middle + 2000 :])


def test_every_unicode_form_gets_the_same_entities_at_its_own_offsets(folder):
    wide = "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in TEXT)
    forms = [TEXT, normalize("NFD", TEXT), wide, TEXT.replace("fi", "ﬁ").replace(" ", "\xa0")]
    found = []
    for form, result in zip(forms, outclass.load(folder).predict(forms), strict=True):
        assert result["text"] == form
        spans = [(form[e["start"] : e["end"]], e["label"], e["score"]) for e in result["entities"]]
        found.append([(normalize("NFKC", text), *answer) for text, *answer in spans])
    assert found[0]
    assert found == [found[0]] * len(forms)


@pytest.mark.parametrize(
    "container",
    [
        lambda texts: pd.DataFrame({"text": texts}),
        lambda texts: pd.DataFrame(
            {"id": [7, 8, 9], "review": texts, "label": "x"}, index=[2, 0, 1]
        ),
        lambda texts: pd.DataFrame(texts),
        lambda texts: pd.DataFrame(texts).to_numpy(),
        lambda texts: pd.Series(texts),
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: {"text": texts},
        lambda texts: ({"text": text} for text in texts),
    ],
)
def test_every_container_gets_a_result_for_each_row(container):
    model = outclass.load(RELEASED / "intents-onnx")
    expected = model.predict(["hot tea", "", "the bus"])
    assert model.predict(container(["hot tea", None, "the bus"])) == expected


def test_one_record_is_one_row_and_an_empty_frame_none():
    model = outclass.load(RELEASED / "intents-onnx")
    assert model.predict({"text": "hot tea"}) == model.predict("hot tea")
    assert model.predict(pd.DataFrame({"text": []})) == []


def test_a_pickle_answers_the_same_without_the_folder(folder):
    model = outclass.load(folder)
    pickled = pickle.dumps(model)
    shutil.rmtree(folder)
    again = pickle.loads(pickle.dumps(pickle.loads(pickled)))
    assert again.predict(TEXT, top=2) == model.predict(TEXT, top=2)


def test_damage_that_keeps_the_size_is_refused(folder):
    zero_some(largest := max(folder.glob("*.*"), key=lambda file: file.stat().st_size))
    with pytest.raises(InputError, match=f"damaged: {largest.name} has changed"):
        outclass.load(folder)


def test_a_released_export_is_checked_too(tmp_path):
    folder = shutil.copytree(RELEASED / "tagger-onnx", tmp_path / "onnx")
    zero_some(folder / "encoder.onnx")
    with pytest.raises(InputError, match=r"encoder\.onnx has changed"):
        outclass.load(folder)


def test_a_changed_description_is_refused(folder):
    (file,) = (path for path in folder.glob("*.json") if path.stem != "tokenizer")
    file.write_text(file.read_text().replace("PER", "PEP"))
    with pytest.raises(InputError, match=f"{file.name} has changed"):
        outclass.load(folder)


def test_other_line_ends_and_a_users_notes_are_no_damage(folder):
    expected = outclass.load(folder).predict(TEXT)
    for file in folder.rglob("*.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "README.md").write_text("mine")
    assert outclass.load(folder).predict(TEXT) == expected


def test_no_file_holds_a_fingerprint(folder):
    stored = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    keys = [fingerprint(sentence) for sentence in read_file(NOTES).sentences]
    assert not [key for key in keys if key.encode() in stored or bytes.fromhex(key) in stored]
    assert (b'"salt": "' in stored) == (folder / "model.json").exists()


def test_a_released_model_that_is_saved_again_loses_its_fingerprints_and_nothing_else(tmp_path):
    keys = json.loads((RELEASED / "entities/model.json").read_text())["seen"]
    (old := outclass.load(RELEASED / "entities")).save(tmp_path / "new")
    new, texts = outclass.load(tmp_path / "new"), [TEXT, "Ｍｉａ left Ｏｓｌｏ."]
    assert new.predict(texts) == old.predict(texts)
    assert all(key in new.model.training_texts for key in keys)
    assert not any(key in (tmp_path / "new/model.json").read_text() for key in keys)


def test_the_card_tells_of_a_word_list_rare_labels_and_a_released_heads_examples(made, tmp_path):
    model = outclass.load(RELEASED / "entities").model
    model.word_tokenizer = WordTokenizer(lexicon=("กรุงเทพ", "ไป"))
    labels = {"Ada": "PER", "ADA": "PER", "Bo": "PER", "Oslo": "LOC", "Rome": "LOC", "Pau": "LOC"}
    model.record_training_texts(
        [Sentence("1", (word,), (about(labels[word], (0, 1)),)) for word in labels]
    )
    export_onnx(model, tmp_path / "onnx")
    card, plain = ((folder / "onnx/README.md").read_text() for folder in (tmp_path, made))
    for told in ("lists 2 words of the training text", "Train it again", 'texts:\n\n    ["PER"]'):
        assert told in card
        assert told not in plain


def test_seen_knows_its_texts_and_no_others_and_shares_no_pattern():
    keys = list(map(str, range(6000)))
    seen, nearly = BloomFilter.of(keys[:1000]), BloomFilter.of(keys[1:1001])
    assert [key for key in keys if key in BloomFilter.read(seen.stored())] == keys[:1000]
    differing = (int.from_bytes(seen.bits) ^ int.from_bytes(nearly.bits)).bit_count()
    assert differing / (8 * len(seen.bits)) == pytest.approx(0.5, abs=0.02)


def test_a_fine_tuned_model_does_not_show_which_sub_words_it_saw(project):
    project.write(baselines=["tagger"], heads=["softmax"])
    outclass.fit(project.file).save("model")
    before, after = (
        load_file(project.encoder / "model.safetensors"),
        load_file("model/weights.safetensors"),
    )
    changed = {
        name for name in before if not before[name].equal(after[f"baseline.encoder.model.{name}"])
    }
    assert "encoder.layer.0.output.dense.weight" in changed
    assert "embeddings.word_embeddings.weight" not in changed


def test_a_plug_in_travels_with_its_modules_also_in_a_pickle(project, monkeypatch):
    def forget():
        del sys.modules[heads.pop("travelling").load().__module__], sys.modules["focal_floor"]

    monkeypatch.setattr(sys, "path", sys.path.copy())
    code = (ROOT / "examples/focal.py").read_text().replace('"focal"', '"travelling"')
    Path("mine").mkdir()
    Path("mine/focal_floor.py").write_text("FLOOR = 1e-6\n")
    Path("mine/focal.py").write_text(
        code.replace("1e-6", "FLOOR") + "from focal_floor import FLOOR\n"
    )
    project.write(top={"plugins": ["mine/focal.py"]}, heads=["travelling"])
    model = outclass.fit(project.file)
    expected, pickled = model.predict(TEXT), pickle.dumps(model)
    shutil.rmtree("mine")
    for _ in range(2):
        forget()
        pickled = pickle.dumps(again := pickle.loads(pickled))
        assert again.predict(TEXT) == expected
    forget()


def test_predict_writes_letters_and_one_line_for_each_result(project, capsys):
    texts = ["чай 東京", "a\u2028b"]
    Path("new.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    predict(RELEASED / "intents-onnx", Path("new.jsonl"))
    printed = capsys.readouterr().out
    assert [json.loads(line)["text"] for line in printed.splitlines()] == texts
    assert texts[0] in printed


def run_without(modules, script):
    """An import of any of these modules fails."""
    blocked = f"import sys; sys.modules.update(dict.fromkeys({modules}))"
    command = [sys.executable, "-c", f"{blocked}\nimport json, outclass\n{script}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_default_model_is_fitted_without_transformers(toy_encoder, made, tmp_path):
    script = f"""
model = outclass.fit({str(NOTES)!r}, encoder={str(toy_encoder)!r})
model.save({str(tmp_path / "model")!r})
print(json.dumps(model.predict({TEXT!r})))"""
    (found,) = run_without(["transformers"], script)
    (expected,) = outclass.load(made / "model").predict(TEXT)
    assert found["entities"] == [pytest.approx(e, abs=2e-4) for e in expected["entities"]] != []


def test_default_and_fine_tuned_models_answer_without_torch(made, project):
    project.write(baselines=["tagger"], heads=["crf"])
    (tuned := outclass.fit(project.file)).save("tuned")
    folders = [str(made / "model"), "tuned"]
    script = f"print(json.dumps([outclass.load(f).predict({TEXT!r})[0] for f in {folders}]))"
    default, found = run_without(["torch", "transformers", "onnx"], script)
    assert [default] == outclass.load(made / "onnx").predict(TEXT)
    sentences = read_file(NOTES).sentences[:20]
    scores = [
        model.model.score(sentences).probabilities for model in (outclass.load("tuned"), tuned)
    ]
    np.testing.assert_allclose(*scores, atol=1e-4)
    assert found["entities"] == [
        pytest.approx(e, abs=2e-4) for e in tuned.predict(TEXT)[0]["entities"]
    ]
    assert (
        Path("tuned/encoder.onnx").stat().st_size
        < Path("tuned/weights.safetensors").stat().st_size / 10
    )


def test_a_gpu_gets_a_model_in_float32_but_not_one_in_integers(made, tmp_path, monkeypatch):
    outclass.load(RELEASED / "tagger").save(tmp_path / "tagger")
    assert isinstance(outclass.load(tmp_path / "tagger").model, OnnxModel)
    monkeypatch.setattr("outclass.model.pipeline._has_gpu", lambda: True)
    assert isinstance(outclass.load(tmp_path / "tagger").model, Model)
    assert isinstance(outclass.load(made / "model").model, OnnxModel)


@pytest.mark.parametrize("threads", [1, 3])
def test_an_answer_depends_on_neither_the_other_texts_nor_the_threads(made, threads):
    model, sentences = OnnxModel(made / "model/model.json", threads), read_file(NOTES).sentences
    together = model.score(sentences)
    alone = [model.score([sentence]).probabilities for sentence in sentences]
    np.testing.assert_allclose(together.probabilities, np.vstack(alone), atol=1e-5)
    in_torch = Model.load(made / "model").score(sentences)
    np.testing.assert_array_equal(together.where, in_torch.where)
    np.testing.assert_allclose(together.probabilities, in_torch.probabilities, atol=1e-5)


def test_concurrent_predictions_agree_and_leave_the_programs_threads_as_they_were(made):
    model = outclass.load(made / "model")
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        assert list(pool.map(model.predict, [TEXT] * 20)) == [model.predict(TEXT)] * 20
        assert threadpool_info() == before
