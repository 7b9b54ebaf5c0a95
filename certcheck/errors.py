"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad usage or input. The message names the cause and the mend."""
