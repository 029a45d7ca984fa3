"""Label the texts that are given as arguments, or else each line of standard input, in UTF-8.

pip install onnxruntime tokenizers numpy
python example.py "A text to label."
"""

import os
import sys
from itertools import islice
from pathlib import Path

# The model has threads of its own, and NumPy's would only get in their way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from outclass.runtime.errors import InputError
from outclass.runtime.json_lines import as_json, standard_output
from outclass.runtime.onnx_model import OnnxModel
from outclass.runtime.predictor import Predictor

if __name__ == "__main__":
    if len(sys.argv) == 1 and sys.stdin.isatty():
        sys.exit(__doc__)
    lines = (line.decode("utf-8-sig").rstrip("\r\n") for line in sys.stdin.buffer)
    texts, output = iter(sys.argv[1:] or lines), standard_output()
    try:
        model = Predictor(OnnxModel(Path(__file__).with_name("export.json")))
        while batch := list(islice(texts, 1000)):
            # `threshold=0.8` would withhold uncertain answers, and `top=3` list the runners-up.
            for result in model.predict(batch):
                print(as_json(result), file=output)
    except (InputError, UnicodeDecodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
