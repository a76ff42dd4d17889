"""A dependency parser for languages with no treebank and no parallel text."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .building.recipe import build

__version__ = "0.2.0"
__all__ = ["build"]


def __getattr__(name: str) -> Any:
    """Every `spacy.blank()` imports this package, so its functions are imported on first use."""
    if name == "build":
        from .building.recipe import build

        return build
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
