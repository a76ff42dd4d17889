"""Moved."""

from .assembly import add_parser, blank  # noqa: F401
from .loading import COMPONENT, facts_of, load, load_parser, locate  # noqa: F401
from .saving import check_replaceable, save  # noqa: F401
