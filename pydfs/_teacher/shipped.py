"""Find and open the teacher of many languages. Importing this module needs no PyTorch."""

import functools
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from pydfs._base.errors import ModelError
from pydfs._base.extras import require_extra
from pydfs._models.card import Credit
from pydfs._models.registry import MODELS
from pydfs._teacher import layout

if TYPE_CHECKING:
    from pydfs._teacher.scoring import Teacher

FOLDER = MODELS / "teacher"
FOLDER_VARIABLE = "PYDFS_TEACHER"  # It names a folder that tools/build_teacher.py wrote.


def folders() -> list[Path]:
    """Return the teacher's folder, and then the encoder's if the user named one."""
    encoder = os.environ.get(layout.ENCODER_VARIABLE)
    return [Path(os.environ.get(FOLDER_VARIABLE) or FOLDER), *([Path(encoder)] if encoder else [])]


def find() -> Path:
    folder = folders()[0]
    if (folder / layout.CREDITS).is_file():
        return folder
    if folder != FOLDER:
        raise ModelError(
            f"{folder}: {FOLDER_VARIABLE} must name a folder from tools/build_teacher.py"
        )
    raise ModelError(
        "this copy of pydfs has no teacher of many languages; build one with "
        f"tools/build_teacher.py, and set {FOLDER_VARIABLE} to its folder"
    )


def load() -> "Teacher":
    """All parsers of a process share one teacher."""
    require_extra("neural", "refining")
    return _open(find().resolve())


@functools.lru_cache(1)
def _open(folder: Path) -> "Teacher":
    from pydfs._teacher.scoring import Teacher

    return Teacher(folder)


def credit() -> Credit:
    """The credit that a model gets for learning from this teacher."""
    path = find() / layout.CREDITS
    try:
        stored = json.loads(path.read_bytes())
        treebanks = sum(one["role"] == "Treebanks" for one in stored["credits"])
        source = f"the teacher of pydfs, which learned from {treebanks} UD treebanks"
        return Credit("Model-labelled text", source, stored["licence"])
    except (ValueError, KeyError, TypeError):
        raise ModelError(f"{path}: damaged, or not from tools/build_teacher.py") from None
