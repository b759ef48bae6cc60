"""The treebanks of all language files."""

from pydfs._models.languages import language_codes, load_language

TREEBANKS = {
    name: treebank
    for code in language_codes()
    for name, treebank in load_language(code).treebanks.items()
}
