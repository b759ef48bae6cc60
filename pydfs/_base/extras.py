"""The optional parts of pydfs, which pip installs as extras."""

import importlib.util

_TRAIN = ("scipy", "sklearn", "pycrfsuite")

# The modules that each extra in pyproject.toml provides.
EXTRA_MODULES = {
    "arrow": ("pyarrow",),
    "documents": ("lxml", "mammoth", "pypdfium2", "openpyxl", "ijson"),
    "neural": ("torch", "transformers", "safetensors", *_TRAIN),
    "plot": ("matplotlib",),
    "serve": ("starlette", "uvicorn", "python_multipart"),
    "spacy": ("spacy",),
    "spark": ("pyspark", "pyarrow", "pandas"),
    "train": _TRAIN,
}


class MissingExtraError(ModuleNotFoundError):
    """A feature needs an extra that is not installed. The message gives the install command."""


def require_extra(extra: str, feature: str) -> None:
    """Raise MissingExtraError unless the extra is installed. This imports none of its modules.

    ``feature`` is the subject of the message, such as "training" or "Parquet output".
    """
    for module in EXTRA_MODULES[extra]:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f'{feature} needs the {extra} extra; install it with: pip install "pydfs[{extra}]"',
                name=module,
            )
