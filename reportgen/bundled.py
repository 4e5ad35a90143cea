"""The folders that ship with the package. A wheel holds them inside it, and a clone beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _HOME / "templates"
SAMPLES = _HOME / "samples"
