"""A bounded interpreter for rules files. It walks the tree; nothing is handed to `exec`."""

import ast
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from codex_guide.model.disclosure import shown_name
from codex_guide.model.limits import MAX_NESTING
from codex_guide.model.syntax import starlark_values as values
from codex_guide.model.verdict import InvalidError, Location, NoVerdictError, UnknownError

Scope = ChainMap[str, Any]
# The errors that Python's operations raise where Starlark's fail too.
_RUNTIME_ERRORS = (TypeError, ValueError, LookupError, ArithmeticError)


class _Exit(NamedTuple):
    """Why a block ended early: `break`, `continue` or `return`."""

    statement: type
    value: Any = None


class Interpreter:
    def __init__(self, file: str, file_length: int) -> None:
        self._budget = values.Budget(extra=file_length // 2)
        # The `id` of each container that a loop is going through, which Starlark refuses to change.
        self._locked: Counter[int] = Counter()
        # The statement or call being run, for errors and for the host's functions to record.
        self.place = Location(file)

    def run(
        self, module: ast.Module, host_functions: Mapping[str, Callable[..., Any]]
    ) -> Iterator[NoVerdictError]:
        """Run a module, and yield its mistakes.

        It goes on past one in a statement that defines nothing.
        """
        scope: Scope = ChainMap({}, {**values.FUNCTIONS, **host_functions})
        yield from map(self._undefined, _unbound_names(module, scope))
        for statement in module.body:
            if error := self._mistake_in(statement, scope):
                yield error
                if error.reason.code.startswith("limit.") or not isinstance(statement, ast.Expr):
                    return

    def _mistake_in(self, statement: ast.stmt, scope: Scope) -> NoVerdictError | None:
        try:
            has_stray_return = self._block([statement], scope) is not None
        except NoVerdictError as error:
            error.reason = error.reason._replace(location=error.reason.location or self.place)
            return error
        except RecursionError:
            return UnknownError("limit.nesting", self.place, limit=str(MAX_NESTING))
        except _RUNTIME_ERRORS:
            return InvalidError("rules.runtime", self.place)
        return InvalidError("rules.syntax", self.place) if has_stray_return else None

    def _undefined(self, node: ast.Name) -> NoVerdictError:
        place = Location(self.place.file, node.lineno)
        if node.id in values.UNSUPPORTED_NAMES:
            return UnknownError("unmodelled.starlark", place)
        return InvalidError("rules.undefined-name", place, name=shown_name(node.id))

    def _block(self, statements: list[ast.stmt], scope: Scope) -> _Exit | None:
        for statement in statements:
            self.place = Location(self.place.file, statement.lineno)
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
            case ast.AugAssign():
                self._update(node, scope)
            case ast.If(test, body, orelse):
                return self._block(body if self._value(test, scope) else orelse, scope)
            case ast.For():
                return self._loop(node, scope)
            case ast.FunctionDef(name, parameters, body, returns=None):
                scope[name] = self._function(parameters, body, scope)
            case ast.Return(value):
                return _Exit(ast.Return, value and self._value(value, scope))
            case ast.Break() | ast.Continue():
                return _Exit(type(node))
            case _ if not isinstance(node, ast.Pass):
                raise UnknownError("unmodelled.starlark")
        return None

    def _update(self, node: ast.AugAssign, scope: Scope) -> None:
        old, change = self._value(node.target, scope), self._value(node.value, scope)
        if isinstance(old, list) and isinstance(node.op, ast.Add):
            self._budget.weigh(change)
            self._unlocked(old).extend(values.iterable(change))
        else:
            new = values.operate(self._budget, type(node.op), old, change)
            self._assign(node.target, new, scope)

    def _loop(self, node: ast.For, scope: Scope) -> _Exit | None:
        for item in self._items(node.iter, scope):
            self._assign(node.target, item, scope)
            early = self._block(node.body, scope)
            if early and early.statement is not ast.Continue:
                return None if early.statement is ast.Break else early
        return None

    def _assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                scope[name] = value
            case ast.Tuple([_]):
                # Starlark takes `(a,) = …` and not `a, = …`, and the tree does not tell them apart.
                raise UnknownError("unmodelled.starlark")
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, values.iterable(value), strict=True):
                    self._assign(part, item, scope)
            case ast.Subscript(owner, key) if not isinstance(key, ast.Slice):
                self._unlocked(self._value(owner, scope))[self._key(key, scope)] = value
            case _:
                raise InvalidError("rules.runtime")

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        self._budget.charge(1)
        match node:
            case ast.Constant(str() | int() | None as constant):
                return constant
            case ast.Name(name):
                if name not in scope:
                    raise self._undefined(node)
                return scope[name]
            case ast.Call():
                return self._call(node, scope)
            case ast.Lambda(parameters, body):
                return self._function(parameters, [ast.Return(body, lineno=node.lineno)], scope)
            case ast.Subscript() | ast.Attribute():
                return self._part(node, scope)
            case ast.BinOp() | ast.Compare() | ast.BoolOp() | ast.UnaryOp() | ast.IfExp():
                return self._operation(node, scope)
        return self._literal(node, scope)

    def _literal(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.List(items):
                return [self._value(item, scope) for item in items]
            case ast.Tuple(items):
                return tuple(self._value(item, scope) for item in items)
            case ast.Dict(keys, items):
                table = {
                    self._key(key, scope): self._value(item, scope)
                    for key, item in zip(filter(None, keys), items, strict=True)
                }
                if len(table) < len(keys):
                    raise InvalidError("rules.runtime")
                return table
            case ast.ListComp(item, clauses):
                return [self._value(item, s) for s in self._scopes(clauses, scope.new_child())]
            case ast.DictComp(key, item, clauses):
                scopes = self._scopes(clauses, scope.new_child())
                return {self._key(key, s): self._value(item, s) for s in scopes}
            case ast.JoinedStr(parts):
                return "".join(values.as_text(self._weighed(part, scope)) for part in parts)
            case ast.FormattedValue(inner, -1):
                return self._value(inner, scope)
        raise UnknownError("unmodelled.starlark")

    def _operation(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                operands = self._value(left, scope), self._value(right, scope)
                return values.operate(self._budget, type(operator), *operands)
            case ast.BoolOp(operator, [*first, last]):
                settling_truth = isinstance(operator, ast.Or)
                for operand in first:
                    value = self._value(operand, scope)
                    if bool(value) == settling_truth:
                        return value
                return self._value(last, scope)
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand, scope)
            case ast.UnaryOp(ast.USub(), operand):
                return values.operate(self._budget, ast.Sub, 0, self._value(operand, scope))
            case ast.IfExp(test, body, orelse):
                return self._value(body if self._value(test, scope) else orelse, scope)
        raise UnknownError("unmodelled.starlark")

    def _part(self, node: ast.Subscript | ast.Attribute, scope: Scope) -> Any:
        match node:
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

    def _weighed(self, node: ast.expr, scope: Scope) -> Any:
        value = self._value(node, scope)
        self._budget.weigh(value)
        return value

    def _key(self, node: ast.expr, scope: Scope) -> Any:
        key = self._weighed(node, scope)
        # Python takes `True` and `1` for one key, and Starlark does not.
        if isinstance(key, bool):
            raise UnknownError("unmodelled.starlark")
        return key

    def _unlocked(self, container: Any) -> Any:
        if self._locked[id(container)]:
            raise InvalidError("rules.runtime")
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
        self.place = Location(self.place.file, node.lineno)
        return function(*args, **named)

    def _function(self, spec: ast.arguments, body: list[ast.stmt], scope: Scope) -> Any:
        every = (*spec.args, *spec.kwonlyargs, spec.vararg, spec.kwarg)
        if spec.posonlyargs or any(arg and arg.annotation for arg in every):
            raise UnknownError("unmodelled.starlark")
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
                raise InvalidError("rules.runtime")
            for collector, collected in ((spec.vararg, rest), (spec.kwarg, extra)):
                if collector:
                    bound[collector.arg] = collected
            early = self._block(body, scope.new_child(bound))
            return early.value if early else None

        return call


def _unbound_names(module: ast.Module, scope: Scope) -> list[ast.Name]:
    """Starlark rejects a name that is bound nowhere, even in code that never runs."""
    bound, used = set(scope), []
    for node in ast.walk(module):
        match node:
            case ast.Name(_, ast.Load()):
                used.append(node)
            case ast.Name(name) | ast.FunctionDef(name) | ast.arg(name):
                bound.add(name)
    return sorted((node for node in used if node.id not in bound), key=lambda node: node.lineno)
