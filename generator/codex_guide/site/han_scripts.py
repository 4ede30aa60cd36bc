"""Tell Traditional from Simplified characters, one at a time.

Converting whole sentences would raise false alarms: OpenCC turns 核准 into 核準.
"""

from functools import cache

from opencc import OpenCC

HAN = "[\u3400-\u9fff]"
SCRIPTS = {"zh-TW": "Traditional", "zh-CN": "Simplified"}
_CONVERSIONS = {"zh-TW": "s2tw", "zh-CN": "t2s"}


@cache
def character_in(language: str, character: str) -> str:
    return str(_converter(language).convert(character))


@cache
def _converter(language: str) -> OpenCC:
    return OpenCC(_CONVERSIONS[language])
