"""A function's syntax tree, with every name that it takes from outside in the caller's hands."""

import ast
import copy
import linecache
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Resolve = Callable[[list[str]], list[str]]
"""Gives a dotted name, such as `["utils", "clip"]`, as it is to be spelled."""

# These tell the compiler what kind of setting an argument without a default is.
KEPT_ANNOTATIONS = ("int", "float", "bool")


@lru_cache(maxsize=32)
def definitions_in(text: str) -> list[Definition]:
    try:
        return [it for it in ast.walk(ast.parse(text)) if isinstance(it, Definition)]
    except SyntaxError:
        return []


def is_compiled_from(code: CodeType, node: Definition) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = min([node.lineno, *(it.lineno for it in node.decorator_list)])
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    # One line may hold several lambdas, and only the instructions' columns tell them apart.
    body = node.body
    span = (body.lineno, body.end_lineno, body.col_offset, body.end_col_offset)
    is_there = (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno)
    return is_there and span in code.co_positions()


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """Without decorators, annotations and docstring. `linecache` also has a notebook's cells."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    found = next((it for it in definitions_in(text) if is_compiled_from(code, it)), None)
    if found is None:
        return None
    found = copy.deepcopy(found)
    node = ast.parse("def own(): pass").body[0]
    assert isinstance(node, ast.FunctionDef)
    node.args = found.args
    if isinstance(found, ast.Lambda):
        node.body = [ast.Return(found.body)]
    else:
        node.body = found.body[ast.get_docstring(found) is not None :] or node.body
    for argument in parameters(node):
        if getattr(argument.annotation, "id", None) not in KEPT_ANNOTATIONS:
            argument.annotation = None
    return node


def parameters(node: Definition) -> list[ast.arg]:
    own = node.args
    return [*own.posonlyargs, *own.args, *own.kwonlyargs, *filter(None, [own.vararg, own.kwarg])]


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """All below it, apart from the insides of inner scopes."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, Definition | ast.ClassDef | Comprehension):
            yield from in_scope(child)


def local_names(scope: ast.AST) -> set[str]:
    bound, declared = set(), set()
    for node in in_scope(scope):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                bound.add(name)
            case ast.alias(name, alias):
                bound.add(alias or name.split(".")[0])
            case ast.Global(names) | ast.Nonlocal(names):
                declared.update(names)
            case _ if isinstance(own := getattr(node, "name", None), str):
                bound.add(own)
    return bound - declared


def dotted(node: ast.expr) -> list[str] | None:
    if isinstance(node, ast.Attribute):
        start = dotted(node.value)
        return start and [*start, node.attr]
    return [node.id] if isinstance(node, ast.Name) else None


class NameClash(Exception):
    """The new name of a global is that of one of the function's own variables."""


class Relinker(ast.NodeTransformer):
    """Moves a function to a file's top level, where its globals and its closure have other names."""

    def __init__(self, code: CodeType, resolve: Resolve) -> None:
        self._resolve = resolve
        self._scopes: list[set[str]] = []
        self._assigned: list[set[str]] = []
        owner = code.co_qualname.split(".")[-2:][0]
        self._private = "_" + owner.lstrip("_")

    def _is_local(self, name: str) -> bool:
        return any(name in scope for scope in self._scopes)

    def _scoped(self, node: ast.AST) -> ast.AST:
        self._scopes.append(local_names(node))
        self.generic_visit(node)
        self._scopes.pop()
        return node

    visit_Lambda = visit_ClassDef = _scoped
    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _scoped

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._assigned.append(set())
        self._scoped(node)
        if names := self._assigned.pop():
            node.body.insert(0, ast.Global(sorted(names)))
        return node

    def visit_Global(self, _: ast.Global) -> ast.AST:
        return ast.Pass()

    def visit_Nonlocal(self, node: ast.Nonlocal) -> ast.AST:
        names = list(filter(self._is_local, node.names))
        return ast.Nonlocal(names) if names else ast.Pass()

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = ast.Name("object", ast.Load())
        return self.generic_visit(node)

    def _relinked(self, node: ast.Name | ast.Attribute) -> ast.AST:
        if (
            isinstance(node, ast.Attribute)
            and node.attr.startswith("__")
            and not node.attr.endswith("__")
        ):
            node.attr = self._private + node.attr
        path = dotted(node)
        if path is None or self._is_local(path[0]):
            return self.generic_visit(node)
        path = self._resolve(path)
        if self._is_local(path[0]):
            raise NameClash
        if len(path) == 1 and not isinstance(node.ctx, ast.Load):
            self._assigned[-1].add(path[0])
        return ast.parse(".".join(path), mode="eval").body

    visit_Name = visit_Attribute = _relinked


def spell_out_super(node: ast.FunctionDef) -> None:
    """A bare `super()` works only inside its class, and a decorated method is written outside."""
    for call in in_scope(node):
        match call:
            case ast.Call(ast.Name("super"), []):
                names = ["__class__", parameters(node)[0].arg]
                call.args = [ast.Name(name, ast.Load()) for name in names]


def words_of(node: ast.AST) -> Iterator[str]:
    """All that may name an attribute."""
    for own in ast.walk(node):
        match own:
            case ast.Attribute(ast.Name("self"), "__init__"):
                yield "self.__init__"
            case ast.Attribute(attr=word) | ast.Name(word) | ast.Constant(str(word)):
                yield word
            case ast.MatchClass(kwd_attrs=words):
                yield from words
