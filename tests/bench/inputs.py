"""Generated changes, different for every seed."""

import random
from typing import Any

LATIN = "abcdefghijklmnopqrstuvwxyz"
ALPHABETS = [
    *[LATIN] * 4,
    LATIN + "äöüßéèñç",
    "абвгдежзиклмнопрстуфхцчшыэюя",
    "αβγδεζηθικλμνξοπρστυφχψω",
    "あいうえおかきくけこさしすせそ日本語店時間営業案内",
]
WORDS_PER_ALPHABET = 2000
DISTINCT_FILINGS = 2000
DECORATIONS = ["{}"] * 6 + ['"{}"', "**{}**", "{} 😀", "[{}](https://example.com/more)"]
# A median of about 1.5 KB, and one draft in a hundred over 8 KB.
DRAFT_BYTES_LOG_MEAN = 7.3
DRAFT_BYTES_LOG_DEVIATION = 0.75


class Inputs:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.vocabularies = [
            [self._word(alphabet) for _ in range(WORDS_PER_ALPHABET)] for alphabet in ALPHABETS
        ]

    def _word(self, alphabet: str) -> str:
        return "".join(self.random.choices(alphabet, k=self.random.randint(2, 9)))

    def sentence(self, vocabulary: list[str]) -> str:
        words = self.random.choices(vocabulary, k=self.random.randint(4, 14))
        return " ".join(words).capitalize()

    def prose(self, size: int, vocabulary: list[str] | None = None) -> str:
        """Markdown of at least `size` bytes."""
        vocabulary = vocabulary or self.random.choice(self.vocabularies)
        parts = []
        while size > 0:
            sentence = self.random.choice(DECORATIONS).format(self.sentence(vocabulary))
            parts.append(sentence + self.random.choice([". ", ". ", ". ", ".\n\n"]))
            size -= len(parts[-1].encode())
        return "".join(parts).strip()

    def change(self, page: str) -> dict[str, Any]:
        vocabulary = self.random.choice(self.vocabularies)
        size = self.random.lognormvariate(DRAFT_BYTES_LOG_MEAN, DRAFT_BYTES_LOG_DEVIATION)
        return {
            "kind": "page_fix",
            "class": "safe",
            "title": self.sentence(vocabulary),
            "target": {"url": f"https://example.com/docs/{page}"},
            "before": self.sentence(vocabulary),
            "draft": self.prose(int(size), vocabulary),
        }
