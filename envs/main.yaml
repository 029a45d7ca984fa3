# The environment of the training jobs under `snakemake --sdm conda`. outclass itself is not
# installed: the workflow lends it the running source, and sets OUTCLASS_PINS to pins.txt.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint "${OUTCLASS_PINS}"
      - torch==2.13.0
      - chardet
      - conllu
      - defusedxml
      - filelock
      - huggingface-hub
      - jinja2
      - matplotlib
      - numpy
      - onnx
      - onnxruntime
      - openpyxl
      - pandas
      - platformdirs
      - pooch
      - psutil
      - pydantic
      - pyyaml
      - regex
      - rich
      - safetensors
      - scikit-learn
      - scipy
      - threadpoolctl
      - tokenizers
      - transformers
      - typer
