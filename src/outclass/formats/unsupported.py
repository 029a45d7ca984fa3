"""Refuses the formats that are not read, and shows the way from each to one that is."""

import re
from pathlib import Path

from outclass.runtime.errors import InputError

_AS_TEXT = "Save it as plain text, to predict on it or to label it in an annotation tool."
_AS_XLSX = "Save it as .xlsx or as CSV."
_UNPACK = "Unpack it, and name a file or folder in it."
_FROM_INCEPTION = "In INCEpTION or WebAnno, export the documents as WebAnno TSV 3 or CoNLL 2002."
_FROM_PYTHON = "Load it in Python, and write it with pandas's to_parquet or to_csv, or json.dump."
_FROM_ARROW = "Load it with datasets, pandas or pyarrow, and write it with to_parquet."
_AS_CSV = "Export the table as CSV."
AS_ROWS = "Write a CSV with the columns text and label, and a row for each text."

# A row has what the file is, its first bytes, its suffixes if those are not enough, and advice.
_BINARY = (
    ("a Word document", rb"PK\x03\x04|\xd0\xcf\x11\xe0", ".docx .doc", _AS_TEXT),
    ("a document", rb"PK\x03\x04", ".odt .pptx .pages .epub", _AS_TEXT),
    ("a spreadsheet of another kind", rb"PK\x03\x04", ".ods .xlsb .numbers", _AS_XLSX),
    ("a workbook with a password", rb"\xd0\xcf\x11\xe0", ".xlsx .xlsm", "Save it without one."),
    ("an old Excel workbook", rb"\xd0\xcf\x11\xe0", "", _AS_XLSX),
    ("a misnamed workbook", rb"PK\x03\x04", ".xls .csv .tsv", "Rename it to end in .xlsx."),
    ("saved arrays or weights", rb"PK\x03\x04|\x93NUMPY", ".npz .npy .pt .pth", _FROM_PYTHON),
    ("a zip archive", rb"PK\x03\x04|PK\x05\x06", "", _UNPACK),
    ("a tar archive", rb"\x1f\x8b|BZh|\xfd7zXZ", ".tgz .tar.gz .tar.bz2 .tar.xz", _UNPACK),
    ("a tar archive", rb".{257}ustar[\0 ]", "", _UNPACK),
    ("R's data", rb"", ".rds .rdata .rda", "In R, write the table with write.csv."),
    ("packed with gzip", rb"\x1f\x8b", "", "Unpack it, as with gunzip."),
    ("an archive", rb"BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a", "", _UNPACK),
    ("a PDF", rb"%PDF-", "", _AS_TEXT),
    ("a rich text document", rb"\{\\rtf", "", _AS_TEXT),
    ("a pickle, which can run code", rb"\x80[\x02-\x05]", "", _FROM_PYTHON),
    ("a pickle, which can run code", rb"", ".pkl .pickle .joblib", _FROM_PYTHON),
    ("an Arrow file", rb"ARROW1|FEA1|\xff\xff\xff\xff", "", _FROM_ARROW),
    ("an SQLite database", rb"SQLite format 3\0", "", f"{_AS_CSV} For Prodigy's, run db-out."),
    ("an HDF5 file", rb"\x89HDF", "", _FROM_PYTHON),
    ("a statistics package's data", rb"\$FL[23]@|<stata_dta>", "", _AS_CSV),
    ("an Avro or ORC table", rb"Obj\x01|ORC[\0-\x08]", "", "Export it as Parquet or CSV."),
    ("an image", rb"\x89PNG|\xff\xd8\xff", "", "Extract its text first."),
    ("a spaCy DocBin", rb"x\x9c", ".bin .docbin", "Rename it to end in .spacy."),
)
_XML = r"\s*(?:<[?!][^<>]*>\s*)*"
_TEXT = (
    ("a pointer to a file in Git LFS", r"version https://git-lfs", "Fetch it with git lfs pull."),
    ("an old WebAnno TSV", r" ?# (?:de\.tudarmstadt|webanno\.custom)", _FROM_INCEPTION),
    ("UIMA XMI", _XML + r"<xmi:XMI", _FROM_INCEPTION),
    ("UIMA's JSON", r'\s*\{\s*"(?:%TYPES|%FEATURE_STRUCTURES|%HEADER|_context)"', _FROM_INCEPTION),
    ("BioC XML", _XML + r"<collection>\s*<source", "Use the corpus's PubTator or brat files."),
    ("a GATE or TEI document", _XML + r"<(?:GateDocument|TEI)\b", "Export it as CoNLL columns."),
    ("a web page", _XML + r"<(?i:html)\b", "If it shows the data, download the raw file."),
    ("Weka's ARFF", r"\s*(?:%.*\n\s*)*@(?i:relation)\s", "In Weka, save it as CSV."),
    (
        "in a format of Rasa 1",
        r'\s*\{\s*"rasa_nlu_data"|\s*(?:<!--.*\n\s*)*## ?(?:intent|synonym|regex|lookup):',
        "Convert it to YAML with `rasa data convert nlu`, in Rasa 2.",
    ),
    (
        "spaCy 2's training JSON",
        r'\s*\[?\s*\{\s*(?:"id":\s*[^,]{1,99},\s*)?"paragraphs":\s*\[\s*\{\s*"(?:raw|sentences)"',
        "Convert it to a .spacy file with `spacy convert`.",
    ),
    (
        "a chatbot's list of intents with their patterns",
        r'\s*\{\s*"intents":\s*\[\s*\{[^{}]*"patterns":\s*\[',
        AS_ROWS,
    ),
    ("a Jupyter notebook", r'\s*\{\s*"cells":\s*\[', "Run it, and write the data as CSV or JSON."),
)


def refuse_unsupported_bytes(start: bytes, path: Path) -> None:
    name = path.name.lower()
    for what, mark, suffixes, advice in _BINARY:
        if start and re.match(mark, start, re.DOTALL) and name.endswith(tuple(suffixes.split(" "))):
            raise InputError(f"this is not a text file, but {what}. {advice}", path)


def refuse_unsupported_text(text: str, path: Path) -> None:
    for what, sign, advice in _TEXT:
        if re.match(sign, text[:5000]):
            raise InputError(f"this is {what}, which outclass does not read. {advice}", path)
