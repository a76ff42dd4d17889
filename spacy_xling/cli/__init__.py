"""`python -m spacy xling ...`

Every spacy command imports this file, so a command's module is imported only when it is asked for.
"""

import gc
import logging
import os
import sys
from importlib import import_module
from typing import Any

import typer
from spacy.cli import app as spacy_app
from typer.core import TyperGroup
from typer.main import get_command

from ..errors import XlingError
from . import variables

COMMANDS = (
    *("parse", "build", "package", "evaluate", "convert", "sources", "suggest", "report"),
    *("vectors", "train", "fetch"),
)


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        if not gc.get_freeze_count():
            gc.freeze()  # spaCy's modules are no garbage, and scanning them slows start and exit.
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name)(getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name))
        return get_command(single)

    def invoke(self, ctx: Any) -> Any:
        log = logging.getLogger("spacy_xling")
        log.handlers, log.propagate = [logging.StreamHandler()], False
        log.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # As under `| head`. Python would flush into the pipe again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except XlingError as error:
            log.error("Error: %s", error)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            log.error("Error: %s%s.", place, error.strerror or error)
        finally:
            log.handlers, log.propagate = [], True
        raise typer.Exit(1)


app = typer.Typer(cls=Commands, no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def xling() -> None:
    """Parse a language that has no treebank."""


spacy_app.add_typer(app, name="xling")
if sys.argv[1:3] == ["project", "run"]:
    sys.argv[3:] = variables.escaped(sys.argv[3:])
