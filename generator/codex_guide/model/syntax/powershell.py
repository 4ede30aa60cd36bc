"""Read a PowerShell script as Codex does: it splits only commands whose words are all literal.

Follows shell-command/src/command_safety/powershell_tree_sitter.rs. The grammar that it uses,
tree-sitter-powershell, fails on some valid scripts, which are then not split either. It does not
run in the browser; the tests compare the two.
"""

import re

from codex_guide.model.syntax.shell import Script
from codex_guide.model.syntax.shell_words import Obstacle

_TOKEN = re.compile(
    r"""(?xs)
    (?P<blank> [ ]+ ) | (?P<odd_blank> [^\S\r\n] | `\r | `\n(?![ ]) | <\#.*?(?:\#>|\Z) )
  | (?P<comment> (?<![^\s;]) \#[^\r\n]* )
  | (?P<line_end> [\r\n] ) | (?P<semicolon> ; ) | (?P<joiner> && | \|\|? )
  | (?P<word> (?: '(?:[^']|'')*+' | "(?:[^"`]|`.)*+" | `. | [^\s;|&] )++ ) | (?P<other> . )
    """
)
_SINGLE_QUOTED = re.compile(r"'(?:[^']|'')++'")
_DOUBLE_QUOTED = re.compile(r'"(?:[^"`$]|`(?!e|u\{).)++"', re.S)
_BARE = re.compile(r"""(?:[^$@'"(){}\[\]<>,`]|`[^e])++""")
_ESCAPES = dict(zip("0abfnrtv", "\0\a\b\f\n\r\t\v", strict=True))
# PowerShell takes these for quotes and dashes.
_LOOK_ALIKE = re.compile("[‘’“”–—―]")
# PowerShell may convert `-a:b`, `010` and `1.0` before a program gets them.
_CONVERTED = re.compile(r"-(?!-).*:|(?!(?:0|[1-9][0-9]*)\Z)[0-9]", re.S)

# The grammar's own limits. A word that fits neither of a pair of patterns is in doubt.
_KEYWORDS = (
    "if|for|foreach|foreach-object|while|do|switch|function|filter|try|trap|exit|return|throw"
    "|break|continue|param|class|enum|data|workflow|parallel|sequence|inlinescript"
)
_SOUND_NAME = re.compile(
    rf"(?i)(?!(?:{_KEYWORDS}|begin|process|end|dynamicparam|else|elseif|catch|finally)\Z)"
    r"(?:[^\W\d]|\.{1,2}\\\w)[\w.:\\/+-]*|[%?]"
)
_FAILING_NAME = re.compile(rf"""(?is)(?:{_KEYWORDS})|\.|\./.*|["'].*""")
_SOUND_ARGUMENT = re.compile(
    r"""(?is)(?!-(?:join|split)\Z)--?[a-z_?][a-z_?-]*|--[a-z-]+:[a-z]\w*|-?[0-9]+|['"].*"""
    r"|(?:[^\W\d]|[.\\/*%~^](?![0-9]))[^`#]*"
    # Codex takes the end of a continued line for a word.
    r"|`\n"
)
_FAILING_ARGUMENT = re.compile(r"(?i)--|--?[a-z][a-z-]*[0-9.=/][\w.=/-]*|--%")
_WITH_VALUE = re.compile(r"(--[^=`#]+)=([^`#]+)")


def read_powershell(text: str) -> Script:
    if odd := _LOOK_ALIKE.search(text):
        return Script([], Obstacle("quoting", *odd.span()), is_complete=True)
    reader = _Reader()
    if obstacle := reader.read(text):
        return Script([], obstacle, is_complete=True)
    return Script(reader.commands, None, is_complete=True, is_doubtful=reader.is_doubtful)


class _Reader:
    def __init__(self) -> None:
        self.commands: list[list[str]] = []
        self.is_doubtful = False
        # The last token that was not blank: `word`, `joiner`, or "" between statements.
        self._last = ""

    def read(self, text: str) -> Obstacle | None:
        for token in _TOKEN.finditer(text):
            if not self._accepts(str(token.lastgroup), token[0]):
                return Obstacle("structure", *token.span())
        if self._last == "joiner":
            return Obstacle("structure", len(text.rstrip()) - 1, len(text))
        return None

    def _accepts(self, kind: str, text: str) -> bool:
        last = self._last
        if kind == "word":
            self._last = kind
            return self._add_argument(text) if last == "word" else self._add_name(text, last)
        if kind == "joiner":
            self._last = kind
            return last == "word"
        if kind in ("semicolon", "comment") and last == "joiner":
            return False
        if kind in ("semicolon", "line_end") and last == "word":
            self._last = ""
        if kind == "odd_blank":
            self.is_doubtful = True
        return kind != "other" and not text.lower().startswith("#requires")

    def _add_name(self, text: str, last: str) -> bool:
        value = _literal(text)
        if value is None or value.lower() == "using":
            return False
        self.commands.append([value])
        # After `|`, the grammar takes some keywords for a command's name.
        if _FAILING_NAME.fullmatch(text) and last != "joiner":
            return False
        if not _SOUND_NAME.fullmatch(text):
            self.is_doubtful = True
        return True

    def _add_argument(self, text: str) -> bool:
        value = _literal(text)
        # Codex hides the `=` of `--name=value` from the grammar.
        with_value = _WITH_VALUE.fullmatch(text)
        parts = with_value.groups() if with_value else (text,)
        if value is None or any(map(_FAILING_ARGUMENT.fullmatch, parts)):
            return False
        self.commands[-1].append(value)
        if not all(map(_SOUND_ARGUMENT.fullmatch, parts)):
            self.is_doubtful = True
        return True


def _literal(text: str) -> str | None:
    """Return the word's value, if every version of PowerShell would pass on just that."""
    if _SINGLE_QUOTED.fullmatch(text):
        return text[1:-1].replace("''", "'")
    if _DOUBLE_QUOTED.fullmatch(text):
        return _unescaped(text[1:-1])
    if _BARE.fullmatch(text) and not _CONVERTED.match(_unescaped(text)):
        return _unescaped(text)
    return None


def _unescaped(text: str) -> str:
    return re.sub(r"(?s)`(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
