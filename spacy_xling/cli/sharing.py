"""Options that several commands have, declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def shared(name: str, make: Callable[..., Any]) -> Callable[[Command], Command]:
    """A decorator: the command gets the options of `make`, and their result as `name`."""
    options = inspect.signature(make).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            made = make(**{option: given.pop(option) for option in options})
            command(**given, **{name: made})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        parameters = [*own, *options.values()]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
