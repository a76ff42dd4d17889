class XlingError(ValueError):
    """A fault in what the user gave us. The message names the place and the remedy."""

    @classmethod
    def at(cls, origin: object, line: int, problem: str) -> "XlingError":
        return cls(f"{origin}, line {line}: {problem}")
