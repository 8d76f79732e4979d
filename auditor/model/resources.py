"""Where the bundled rubrics and samples are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

RUBRICS = _ROOT / "rubrics"
CUES = RUBRICS / "cues"
SAMPLES = _ROOT / "samples"
