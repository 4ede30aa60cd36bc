"""A bounded interpreter for rules files. It walks the tree; nothing is handed to `exec`."""

import ast
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from codex_guide.model.disclosure import shown_name
from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.syntax import starlark_values as values
from codex_guide.model.syntax.starlark_syntax import StarlarkError, UnsupportedError, parse_starlark

Scope = ChainMap[str, Any]
# The errors that Python's operations raise where Starlark's fail too.
_RUNTIME_ERRORS = (TypeError, ValueError, LookupError, ArithmeticError)


class _Exit(NamedTuple):
    """Why a block ended early: `break`, `continue` or `return`."""

    statement: type
    value: Any = None


class Interpreter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._budget = values.Budget(len(text) // 2)
        # The `id` of each container that a loop is going through, which Starlark refuses to change.
        self._locked: Counter[int] = Counter()
        # The line of the call being made, for the host's functions to record.
        self.line = 0

    def run(self, host_functions: Mapping[str, Callable[..., Any]]) -> None:
        module = parse_starlark(self._text)
        scope: Scope = ChainMap({}, {**values.FUNCTIONS, **host_functions})
        try:
            if not all(isinstance(statement, ast.Expr) for statement in module.body):
                _check_names(module, scope)
            if self._block(module.body, scope):
                raise StarlarkError("rules.syntax")
        except StarlarkError as error:
            error.line = error.line or self.line
            raise
        except RecursionError:
            raise UnsupportedError("limit.nesting", self.line, limit=str(MAX_NESTING)) from None
        except _RUNTIME_ERRORS:
            raise StarlarkError("rules.runtime", self.line) from None

    def _block(self, statements: list[ast.stmt], scope: Scope) -> _Exit | None:
        for statement in statements:
            self.line = statement.lineno
            self._budget.charge(1)
            if early := self._statement(statement, scope):
                return early
        return None

    def _statement(self, node: ast.stmt, scope: Scope) -> _Exit | None:
        match node:
            case ast.Expr(value):
                self._value(value, scope)
            case ast.Assign([target], value):
                self._assign(target, self._value(value, scope), scope)
            case ast.AugAssign(target, operator, value):
                old, change = self._value(target, scope), self._value(value, scope)
                if isinstance(old, list) and isinstance(operator, ast.Add):
                    self._budget.weigh(change)
                    self._unlocked(old).extend(values.iterable(change))
                else:
                    new = values.operate(self._budget, type(operator), old, change)
                    self._assign(target, new, scope)
            case ast.If(test, body, orelse):
                return self._block(body if self._value(test, scope) else orelse, scope)
            case ast.For(target, source, body):
                for item in self._items(source, scope):
                    self._assign(target, item, scope)
                    early = self._block(body, scope)
                    if early and early.statement is not ast.Continue:
                        return None if early.statement is ast.Break else early
            case ast.FunctionDef(name, parameters, body, returns=None):
                scope[name] = self._function(parameters, body, scope)
            case ast.Return(value):
                return _Exit(ast.Return, value and self._value(value, scope))
            case ast.Break() | ast.Continue():
                return _Exit(type(node))
            case ast.Pass():
                pass
            case _:
                raise UnsupportedError("unmodelled.starlark")
        return None

    def _assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                scope[name] = value
            case ast.Tuple([_]):
                # Starlark takes `(a,) = …` and not `a, = …`, and the tree does not tell them apart.
                raise UnsupportedError("unmodelled.starlark")
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, values.iterable(value), strict=True):
                    self._assign(part, item, scope)
            case ast.Subscript(owner, key) if not isinstance(key, ast.Slice):
                self._unlocked(self._value(owner, scope))[self._key(key, scope)] = value
            case _:
                raise StarlarkError("rules.runtime")

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        self._budget.charge(1)
        match node:
            case ast.Constant(str() | int() | None as constant):
                return constant
            case ast.List(items):
                return [self._value(item, scope) for item in items]
            case ast.Name(name):
                return scope[name] if name in scope else _undefined(node)
            case ast.Call():
                return self._call(node, scope)
            case ast.Tuple(items):
                return tuple(self._value(item, scope) for item in items)
            case ast.Dict(keys, items):
                table = {
                    self._key(key, scope): self._value(item, scope)
                    for key, item in zip(filter(None, keys), items, strict=True)
                }
                if len(table) < len(keys):
                    raise StarlarkError("rules.runtime")
                return table
            case ast.JoinedStr(parts):
                return "".join(values.as_text(self._weighed(part, scope)) for part in parts)
            case ast.FormattedValue(inner, -1):
                return self._value(inner, scope)
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                operands = self._value(left, scope), self._value(right, scope)
                return values.operate(self._budget, type(operator), *operands)
            case ast.BoolOp(operator, [*first, last]):
                for operand in first:
                    value = self._value(operand, scope)
                    if bool(value) == isinstance(operator, ast.Or):
                        return value
                return self._value(last, scope)
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return values.operate(self._budget, ast.Sub, 0, self._value(operand, scope))
            case ast.IfExp(test, body, orelse):
                return self._value(body if self._value(test, scope) else orelse, scope)
            case ast.Subscript(owner, ast.Slice(start, stop, step)):
                bounds = (part and self._value(part, scope) for part in (start, stop, step))
                return self._weighed(owner, scope)[slice(*bounds)]
            case ast.Subscript(owner, key):
                return values.not_a_type(self._value(owner, scope))[self._key(key, scope)]
            case ast.Attribute(owner, name):
                container = self._value(owner, scope)
                if name in values.CHANGING_METHODS:
                    self._unlocked(container)
                return values.method(self._budget, container, name)
            case ast.ListComp(item, clauses):
                return [self._value(item, s) for s in self._scopes(clauses, scope.new_child())]
            case ast.DictComp(key, item, clauses):
                scopes = self._scopes(clauses, scope.new_child())
                return {self._key(key, s): self._value(item, s) for s in scopes}
            case ast.Lambda(parameters, body):
                return self._function(parameters, [ast.Return(body, lineno=node.lineno)], scope)
        raise UnsupportedError("unmodelled.starlark")

    def _weighed(self, node: ast.expr, scope: Scope) -> Any:
        value = self._value(node, scope)
        self._budget.weigh(value)
        return value

    def _key(self, node: ast.expr, scope: Scope) -> Any:
        key = self._weighed(node, scope)
        # Python takes `True` and `1` for one key, and Starlark does not.
        if isinstance(key, bool):
            raise UnsupportedError("unmodelled.starlark")
        return key

    def _unlocked(self, container: Any) -> Any:
        if self._locked[id(container)]:
            raise StarlarkError("rules.runtime")
        return container

    def _items(self, source: ast.expr, scope: Scope) -> Iterator[Any]:
        container = values.iterable(self._value(source, scope))
        self._locked[id(container)] += 1
        # This also runs when a loop ends early, since the generator is then dropped.
        try:
            for item in container:
                self._budget.charge(1)
                yield item
        finally:
            self._locked[id(container)] -= 1

    def _scopes(self, clauses: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not clauses:
            yield scope
            return
        for item in self._items(clauses[0].iter, scope):
            self._assign(clauses[0].target, item, scope)
            if all(self._value(test, scope) for test in clauses[0].ifs):
                yield from self._scopes(clauses[1:], scope)

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        function = self._value(node.func, scope)
        args: list[Any] = []
        for arg in node.args:
            if isinstance(arg, ast.Starred):
                args.extend(self._items(arg.value, scope))
            else:
                args.append(self._weighed(arg, scope))
        named: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self._weighed(keyword.value, scope)
            added = {keyword.arg: value} if keyword.arg else value
            named = dict(**named, **added)  # A repeated name is a TypeError.
        self.line = node.lineno
        return function(*args, **named)

    def _function(self, spec: ast.arguments, body: list[ast.stmt], scope: Scope) -> Any:
        every = (*spec.args, *spec.kwonlyargs, spec.vararg, spec.kwarg)
        if spec.posonlyargs or any(arg and arg.annotation for arg in every):
            raise UnsupportedError("unmodelled.starlark")
        positional = [arg.arg for arg in spec.args]
        names = positional + [arg.arg for arg in spec.kwonlyargs]
        written = [*spec.defaults, *spec.kw_defaults]
        pairs = zip(names[len(names) - len(written) :], written, strict=True)
        defaults = {name: self._value(node, scope) for name, node in pairs if node}

        def call(*args: Any, **named: Any) -> Any:
            extra = {name: named.pop(name) for name in list(named) if name not in names}
            bound = defaults | dict(**dict(zip(positional, args, strict=False)), **named)
            rest = args[len(positional) :]
            if len(bound) < len(names) or (rest and not spec.vararg) or (extra and not spec.kwarg):
                raise StarlarkError("rules.runtime")
            for collector, collected in ((spec.vararg, rest), (spec.kwarg, extra)):
                if collector:
                    bound[collector.arg] = collected
            early = self._block(body, scope.new_child(bound))
            return early.value if early else None

        return call


def _check_names(module: ast.Module, scope: Scope) -> None:
    """Starlark rejects a name that is bound nowhere, even in code that never runs."""
    bound, used = set(scope), []
    for node in ast.walk(module):
        match node:
            case ast.Name(_, ast.Load()):
                used.append(node)
            case ast.Name(name) | ast.FunctionDef(name) | ast.arg(name):
                bound.add(name)
    for node in used:
        if node.id not in bound:
            _undefined(node)


def _undefined(node: ast.Name) -> None:
    if node.id in values.UNSUPPORTED_NAMES:
        raise UnsupportedError("unmodelled.starlark", node.lineno)
    raise StarlarkError("rules.undefined-name", node.lineno, name=shown_name(node.id))
