"""The errors that users can cause."""


class InputError(ValueError):
    """Input that cannot be used. The message starts with ``FILE:LINE:`` where there is one."""

    __module__ = "pydfs"


class ModelError(ValueError):
    """A model file that is missing, damaged, foreign or newer than this release."""

    __module__ = "pydfs"
