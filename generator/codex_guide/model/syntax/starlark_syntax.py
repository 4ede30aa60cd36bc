"""Parse Starlark with Python's parser, and refuse the Python that is not Starlark."""

import ast
import re
import warnings
from collections import Counter

from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.verdict import InvalidError, Location, UnknownError

_TOKEN = r'''(?xs)
    (?P<comment> \#[^\n]* )
  | (?P<string> (?P<prefix>\b[A-Za-z]{1,2})?
        (?: """(?:[^"\\]|\\.|"(?!""))*+""" | \'\'\'(?:[^'\\]|\\.|'(?!''))*+\'\'\'
          | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' ) )
  | (?P<open> [(\[{] ) | (?P<close> [)\]}] ) | (?P<newline> \n )
  | (?P<blank> (?<![^\n]) [ \t]++ (?=[\r\n\#]|\Z) )
  | (?P<foreign> [^\x20-\x7e\r] | \r(?!\n) | ["'] | \b\d+_ | (?<![\w.+-])0\d )
  | (?P<other> [A-Za-z0-9_]+ | [^ \r\\] )
'''
_DEPTH_CHANGES: dict[str | None, int] = {"open": 1, "close": -1}
# A rules file is made almost wholly of these nodes, which need no closer look.
_PLAIN = {ast.Expr, ast.Call, ast.keyword, ast.Name, ast.Load, ast.Constant}
_NOT_STARLARK = (
    *(ast.While, ast.Import, ast.ImportFrom, ast.ClassDef, ast.Try, ast.With, ast.Raise),
    *(ast.Global, ast.Nonlocal, ast.Delete, ast.Assert, ast.Yield, ast.Await, ast.NamedExpr),
    *(ast.GeneratorExp, ast.SetComp, ast.Set, ast.AsyncFunctionDef, ast.Match),
)


def parse_starlark(text: str, file: str) -> ast.Module:
    _scan_tokens(text, file)
    # Only comments and strings still hold a lone `\r`. Python ends a line there; Codex does not.
    text = re.sub(r"\r(?!\n)", " ", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except SyntaxError as error:
        raise InvalidError("rules.syntax", Location(file, error.lineno or 0)) from None
    except (RecursionError, MemoryError, ValueError):
        raise UnknownError("limit.nesting", Location(file), limit=str(MAX_NESTING)) from None
    for node in ast.walk(module):
        if type(node) not in _PLAIN and _is_python_only(node):
            raise InvalidError("rules.syntax", Location(file, getattr(node, "lineno", 0)))
    return module


def lone_calls(text: str) -> dict[int, int]:
    """Return the first and last line of each top-level call that shares no line with other code."""
    statements = parse_starlark(text, "").body
    extents = [(each.lineno, each.end_lineno or each.lineno) for each in statements]
    uses = Counter(line for extent in extents for line in set(extent))
    return {
        first: last
        for each, (first, last) in zip(statements, extents, strict=True)
        if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call)
        if uses[first] == uses[last] == 1
    }


def _scan_tokens(text: str, file: str) -> None:
    """Refuse what the tree would not show."""
    depth, after_string = 0, False
    for token in re.finditer(_TOKEN, text):
        kind = token.lastgroup
        # A tab is an error, except on a line without code and outside brackets.
        if kind == "blank" and depth and "\t" in token[0]:
            kind = "foreign"
        if kind in ("comment", "blank") or (kind == "newline" and depth):
            continue
        depth += _DEPTH_CHANGES.get(kind, 0)
        # Python joins adjacent strings, which would hide a missing comma.
        if kind == "foreign" or (kind == "string" and after_string):
            raise InvalidError("rules.syntax", _place_of(token, file))
        if depth > MAX_NESTING:
            raise UnknownError("limit.nesting", Location(file), limit=str(MAX_NESTING))
        if token["prefix"] not in (None, "r", "f", "fr") or "\\N" in token[0]:
            raise UnknownError("unmodelled.starlark", _place_of(token, file))
        after_string = kind == "string"


def _place_of(token: re.Match[str], file: str) -> Location:
    return Location(file, token.string.count("\n", 0, token.start()) + 1)


def _is_python_only(node: ast.AST) -> bool:
    match node:
        case ast.Compare(ops=operators):
            return len(operators) > 1 or isinstance(operators[0], ast.Is | ast.IsNot)
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator):
            return isinstance(operator, ast.Pow | ast.MatMult)
        case ast.For(orelse=[_, *_]) | ast.FunctionDef(decorator_list=[_, *_]):
            return True
        case ast.Assign(targets=targets):
            return len(targets) > 1
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return any(isinstance(item, ast.Starred) for item in items)
        case ast.Dict(keys=keys):
            return None in keys
        case ast.FormattedValue(format_spec=spec):
            return spec is not None
        case ast.FunctionDef(body=body) | ast.Module(body=body) if _has_stray_break(body):
            return True
    return isinstance(node, _NOT_STARLARK)


def _has_stray_break(body: list[ast.stmt]) -> bool:
    return any(
        isinstance(node, ast.Break | ast.Continue)
        or (isinstance(node, ast.If) and _has_stray_break(node.body + node.orelse))
        for node in body
    )
