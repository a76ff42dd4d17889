"""A dependency parser for languages with no treebank and no parallel text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotation.parsing import parse
    from .building.recipe import build

__version__ = "0.2.0"
__all__ = ["build", "parse"]
_MODULES = {"build": ".building.recipe", "parse": ".annotation.parsing"}


def __getattr__(name: str) -> Any:
    """Every `spacy.blank()` imports this package, so its functions are imported on first use."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
