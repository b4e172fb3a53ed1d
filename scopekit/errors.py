"""The errors that users see. `code` is stable and for programs; the message names the cause and the next step."""


class ScopekitError(Exception):
    """Bad usage or input."""

    exit_code = 2

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refused(ScopekitError):
    """The request was sound, but carrying it out would be wrong or would lose work."""

    exit_code = 1
