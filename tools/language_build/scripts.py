"""Complete a language's table of script variants from OpenCC's, or apply one backwards."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Mapping

from pydfs import InputError
from pydfs._models.languages import Language
from pydfs._models.tokenizer_rules import TokenizerRules

_IDEOGRAPHS = (range(0x3400, 0xA000), range(0x20000, 0x32000))


def tokenizer_rules(language: Language) -> TokenizerRules:
    """The language file's own entries override those of the conversion that it names."""
    rules, conversion = language.tokenizer, language.data.script_conversion
    if not conversion:
        return rules
    try:
        import opencc

        converter = opencc.OpenCC(conversion)
    except ModuleNotFoundError:
        raise InputError('opencc is missing; install it with: pip install ".[languages]"') from None
    except RuntimeError:
        raise InputError(f"{conversion}: OpenCC has no such conversion") from None
    characters = list(map(chr, itertools.chain(*_IDEOGRAPHS)))
    converted = converter.convert("\n".join(characters)).split("\n")
    table = dict(zip(characters, converted, strict=True)) | rules.script
    # The table is applied once, so a replacement must not have a replacement of its own.
    final = {old: table.get(new, new) for old, new in table.items()}
    return dataclasses.replace(rules, script={old: new for old, new in final.items() if old != new})


def in_other_alphabet(lines: Iterable[str], script: Mapping[str, str]) -> list[str]:
    """Spell the lines in the letters that ``script`` replaces, such as Serbian's Cyrillic ones."""
    letters = {new: old for old, new in script.items()}
    for new, old in list(letters.items()):
        letters[new.upper()] = letters[new.capitalize()] = old.upper()
    pattern = re.compile("|".join(map(re.escape, sorted(letters, key=len, reverse=True))))
    return [pattern.sub(lambda found: letters[found[0]], line) for line in lines]
