"""What a run does with its records' metadata: ``--meta`` and ``--where``."""

import argparse

from pydfs import _core
from pydfs._base.errors import InputError

_MAX_LISTED = 30


def meta_columns(options: argparse.Namespace) -> list[str]:
    """Return the fields that a table gets a column for."""
    return list(dict.fromkeys(options.meta or ()))


class Metadata:
    """The core reads ``columns`` and ``filter``.

    A command that reads other fields itself lists them in ``options.used_fields``.
    """

    def __init__(self, options: argparse.Namespace) -> None:
        self.columns = meta_columns(options)
        wanted: dict[str, set[str]] = {}
        for key, value in getattr(options, "where", None) or ():
            wanted.setdefault(key, set()).add(value)
        read = {*self.columns, *getattr(options, "used_fields", ())}
        self._named = read | wanted.keys() | {options.language_field} - {None}
        kept = read if self.columns else None
        self.filter = _core.MetadataFilter(kept, wanted) if self._named else None

    def require_named_fields(self) -> None:
        """Raise InputError for a field that no record had, since its name is probably misspelt."""
        seen = self.filter.fields_seen() if self.filter else set()
        if missing := sorted(self._named - seen):
            listed = ", ".join(f"{name!r:.40}" for name in sorted(seen)[:_MAX_LISTED])
            found = f"the fields are {listed}" if seen else "the input has no metadata"
            raise InputError(f"no record has the metadata field {missing[0]!r}; {found}")
