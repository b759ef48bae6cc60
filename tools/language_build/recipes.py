"""What each shipped model is built from. A file of a treebank is written TREEBANK/PART."""

from typing import NamedTuple


class Recipe(NamedTuple):
    treebank: str  # Its dev file is held out, and its test file gives the figures.
    passes: int  # of the teacher
    extra: tuple[str, ...] = ()  # more gold data in the same language
    related: tuple[str, ...] = ()  # for the teacher alone: trees and UPOS
    hold_out: int = 0  # If not 0, learn from `divided` too, but for one part in this many.
    divided: str = "dev"
    entities: bool = False
    xpos: bool = True  # False where the files disagree about it
    segmenter_passes: int = 0  # If not 0, a second teacher cuts the raw text into words.
    timing_words: int = 0  # of raw text, counted at spaces, that nothing learns from
    quick_words: int = 350_000  # of raw text, that the quick teacher labels
    encoder: str = "FacebookAI/xlm-roberta-base"
    start: str | None = "en"  # the language whose model the student's weights start from
    student_passes: int = 9  # over the model-labelled text
    quick_passes: int = 5  # over the quick teacher's text
    gold_passes: int = 25  # of a student that has no teacher
    rows: int = 40_000  # of the student's table of words and their parts
    lexicons: tuple[str, ...] = ()  # in the data folder

    def related_languages(self) -> list[str]:
        """The shipped ones among `related`."""
        names = {part.partition("/")[0] for part in self.related}
        return [code for code, recipe in RECIPES.items() if recipe.treebank in names]

    def for_labels(self) -> dict[str, object]:
        """What decides the model-labelled text, which any student may then learn from."""
        of_student = (
            "quick_words",
            "quick_passes",
            "start",
            "student_passes",
            "gold_passes",
            "rows",
            "lexicons",
        )
        return {name: value for name, value in self._asdict().items() if name not in of_student}


# What every quick teacher starts from. The LGPL terms of French and Dutch must not reach them all.
SHARED_LANGUAGES = ("de", "en", "es", "it", "ko", "nb", "pt", "ru", "sv", "zh")
SHARED_TREEBANKS = ("af_afribooms/train", "da_ddt/dev", "uk_parlamint/train")

RECIPES = {
    "de": Recipe(
        "de_gsd",
        24,
        related=(
            "nl_alpino/train",
            "en_ewt/train",
            "sv_talbanken/train",
            "af_afribooms/train",
            "da_ddt/dev",
        ),
        hold_out=5,
        start="nl",
        gold_passes=60,
    ),
    "en": Recipe(
        "en_ewt",
        12,
        entities=True,
        timing_words=1_760_000,
        quick_words=600_000,
        quick_passes=8,
        start=None,
        rows=76_000,
        lexicons=("wordnet.tsv",),
    ),
    "es": Recipe(
        "es_gsd",
        16,
        related=("pt_bosque/train", "fr_gsd/dev", "it_markit/train"),
        hold_out=6,
        start="pt",
        gold_passes=40,
    ),
    "fr": Recipe(
        "fr_sequoia",
        16,
        extra=("fr_gsd/dev",),
        start="pt",
        gold_passes=22,
        quick_words=800_000,
        quick_passes=8,
    ),
    "it": Recipe(
        "it_markit",
        16,
        extra=("it_twittiro/train", "it_twittiro/dev"),
        related=("fr_gsd/dev", "es_gsd/dev", "pt_bosque/train"),
        hold_out=4,
        start="es",
        gold_passes=35,
    ),
    "ja": Recipe("ja_gsd", 10, segmenter_passes=5, gold_passes=15),
    "ko": Recipe(
        "ko_gsd",
        20,
        hold_out=4,
        start="ja",
        gold_passes=22,
        quick_words=950_000,
        quick_passes=28,
        rows=29_000,
    ),
    "nb": Recipe("nb_bokmaal", 10, gold_passes=20, quick_words=600_000, quick_passes=4),
    "nl": Recipe(
        "nl_alpino",
        10,
        hold_out=4,
        start="nb",
        gold_passes=14,
        quick_words=500_000,
        rows=38_500,
    ),
    "pt": Recipe(
        "pt_bosque", 10, entities=True, gold_passes=22, quick_words=800_000, quick_passes=8
    ),
    "ru": Recipe(
        "ru_taiga",
        16,
        extra=("ru_gsd/dev",),
        related=("uk_parlamint/train",),
        hold_out=4,
        xpos=False,
        gold_passes=25,
    ),
    "sv": Recipe(
        "sv_talbanken",
        16,
        related=("nb_bokmaal/train", "da_ddt/dev"),
        entities=True,
        start="nb",
        gold_passes=22,
        quick_words=800_000,
        quick_passes=8,
    ),
    "zh": Recipe("zh_gsdsimp", 20, entities=True, xpos=False, segmenter_passes=8, gold_passes=22),
}


def shared_treebanks() -> tuple[str, ...]:
    """All that the quick teachers' first weights learn from."""
    recipes = [RECIPES[code] for code in SHARED_LANGUAGES]
    return (*(part for one in recipes for part in (one.treebank, *one.extra)), *SHARED_TREEBANKS)
