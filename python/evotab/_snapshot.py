"""Live Python objects as the source of one file, with their present values and their code."""

import ast
import builtins
import collections
import dataclasses
import enum
import functools
import importlib
import keyword
import random
import re
import sys
import sysconfig
import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ._data_files import MOST_BYTES, DataFiles
from ._definitions import NameClash, Relinker, definition_of, spell_out_super, words_of
from ._literals import DTYPES, array_text, joined, kinds_of, literal, space_text
from ._robots import NO_SOURCE, READ_BY_BASE, Robot, is_mujocos
from ._sealed import Sealed

# What the compiler knows goes by its public name, whichever private module defines it.
PUBLIC = [
    "builtins",
    "math",
    "random",
    "numpy",
    "numpy.random",
    "numpy.linalg",
    "gymnasium",
    "gymnasium.spaces",
    "gymnasium.utils",
    "gymnasium.utils.seeding",
    "gymnasium.envs.mujoco",
    "mujoco",
    "scipy.spatial.transform",
    "collections",
    "dataclasses",
    "enum",
    "abc",
    "typing",
    "types",
    "copy",
    "functools",
    "itertools",
]
# The lines that a snapshot writes use these modules, and builtins, under their own names.
OWN_IMPORTS = "collections dataclasses enum functools gymnasium numpy pandas random types typing"
# The compiler reads these attributes itself.
ALWAYS_READ = "reset step _reset _step env action_space observation_space metadata observation "
ALWAYS_READ += "action reward behaviour behavior draw dt tau"
# Code that has one of these words may read any attribute.
REFLECTIVE = {"getattr", "vars", "__dict__", "asdict", "astuple", "replace", "get_wrapper_attr"}
# They only check how they are used.
TRANSPARENT = ("OrderEnforcing", "PassiveEnvChecker")
STOOD_IN = ("gymnasium.spaces.utils.flatten", "gymnasium.vector.utils.space_utils.concatenate")
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
# Arrays are written out up to these sizes, each and together, and beyond them become files.
MOST_IN_ONE, MOST_NUMBERS = 4096, 50_000
# The compiler takes this for a library that it lacks, so it refuses only where a value is needed.
LACKING = "only_in_cpython"
INSTANCE = "as_cpython_has_it"


def package_of(thing: Any) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return str(name).split(".")[0]


def is_users(thing: Any) -> bool:
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    path = getattr(module, "__file__", None)
    if path is None:
        return package_of(thing) not in sys.stdlib_module_names
    installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    return not path.startswith(installed) and not re.search("(site|dist)-packages", path)


def public_name(value: Any) -> tuple[str, str] | None:
    name = getattr(value, "__name__", None)
    # The package `mujoco` has itself as an attribute.
    if not isinstance(name, str) or name == "mujoco":
        return None
    for module in [*PUBLIC, *(it.replace("nasium", "") for it in PUBLIC if "gym" in it)]:
        if getattr(sys.modules.get(module), "__dict__", {}).get(name) is value:
            return module, name
    return None


def stand_in_for(value: Any) -> Any:
    while package_of(type(value)) in ("gym", "gymnasium") and type(value).__name__ in TRANSPARENT:
        value = value.env
    if isinstance(value, FunctionType) and f"{value.__module__}.{value.__name__}" in STOOD_IN:
        return getattr(importlib.import_module("._stand_ins", __package__), value.__name__)
    return value


def attributes_of(thing: Any) -> dict[str, Any]:
    found = dict(getattr(thing, "__dict__", {}))
    for cls in type(thing).__mro__:
        for name, member in vars(cls).items():
            if type(member).__name__ == "member_descriptor" and hasattr(thing, name):
                found[name] = getattr(thing, name)
    if "Env" in kinds_of(thing):
        # Each episode draws its own numbers, and the compiler's wrapper has no properties.
        found = {name: it for name, it in found.items() if not name.startswith("_np_random")}
        for name in ("action_space", "observation_space", "metadata"):
            if "Wrapper" in kinds_of(thing) and (own := found.pop(f"_{name}", None)) is not None:
                found[name] = own
    return found


def has_own_source(function: FunctionType) -> bool:
    """Dataclasses, enumerations and named tuples get methods that the compiler makes itself."""
    is_standard = function.__globals__.get("__name__") in sys.stdlib_module_names
    return not is_standard and not function.__code__.co_filename.startswith("<string>")


class Snapshot:
    """Only the attributes that some code names are followed, so the rest may be anything."""

    def __init__(self, constructs: bool) -> None:
        """`constructs` says whether the compiler is to run an environment's `__init__`."""
        self.namespaces: list[Any] = []
        """The dictionaries and the classes that its values were read from."""
        self.variables: list[Any] = []
        """The values of the globals and the closures that its code reads."""
        self.sealed: list[tuple[str, Sealed]] = []
        """The places that hold a sealed number, which the file has yet to fill."""
        self.data = DataFiles()
        self.robot = Robot()
        self._lines: list[str] = []
        # These two let a message quote only the user's own code, and in the user's own words.
        self._written: set[str] = set()
        self._spellings: dict[str, str] = {}
        self._names = {LACKING, "mujoco", *OWN_IMPORTS.split(), *dir(builtins), *keyword.kwlist}
        self._variables: dict[Any, str] = {}
        self._bound: set[str] = set()
        # It keeps each object alive, so that no other takes its id.
        self._places: dict[int, tuple[str, Any]] = {}
        self._packages = {"gymnasium", "gym"}
        self._jobs: collections.deque[Callable[[], None]] = collections.deque()
        self._words = {*ALWAYS_READ.split(), *["self.__init__"] * constructs}
        self._waiting: list[tuple[str, Callable[[], None], str]] = []
        self._lacks: list[str] = []
        self._numbers_left = MOST_NUMBERS

    def text(self) -> str:
        """Call it once, after `name_of`. Lines that follow it may use the names that that gave."""
        while self._jobs:
            while self._jobs:
                self._jobs.popleft()()
            waiting, self._waiting = self._waiting, []
            for word, job, otherwise in waiting:
                self._once_read(word, job, otherwise)
        unread = [otherwise for *_, otherwise in self._waiting if otherwise]
        imports = [f"import {name}" for name in [*OWN_IMPORTS.split(), LACKING]]
        return "\n".join([*imports, *self._lines, *unread, ""])

    def explained(self, message: str) -> str:
        """Says what the values were that the compiler lacked, and leaves out lines of our own."""

        def as_written(quote: re.Match[str]) -> str:
            if quote[1] in self._written:
                return quote[0]
            held = re.match(r"\w+\.(\w+) = ", quote[1])
            return f"The attribute {held[1]}: " if held else ""

        message = re.sub(r"`([^\n]*?)`: ", as_written, message)
        message = re.sub(r"super\(\w+, self\)", "super()", message).replace(f".{INSTANCE}", "")
        lacking = rf"{LACKING}\.value_(\d+)(\(\))?( is not supported)?"
        message = re.sub(lacking, lambda it: self._lacks[int(it[1])] if it[3] else "…", message)
        return re.sub(r"\w+", lambda it: self._spellings.get(it[0], it[0]), message)

    def claim(self, wanted: str) -> str:
        """A name that nothing else in the file has."""
        names = (wanted if count == 1 else f"{wanted}_{count}" for count in range(1, 1 << 30))
        name = next(it for it in names if it not in self._names)
        self._names.add(name)
        self._spellings.setdefault(name, wanted)
        return name

    def name_of(self, value: Any, hint: str = "value") -> str:
        """An expression that has this value in the lines that are written from now on."""
        if (plain := literal(value)) is not None:
            return plain
        value = stand_in_for(value)
        if id(value) not in self._places:
            is_named = isinstance(value, type | FunctionType | ModuleType) or public_name(value)
            self._define(re.sub(r"\W", "_", value.__name__) if is_named else hint, value)
        return self._places[id(value)][0]

    def _once_read(self, word: str, job: Callable[[], None], otherwise: str = "") -> None:
        is_reflected = word != "self.__init__" and not REFLECTIVE.isdisjoint(self._words)
        if word in self._words or is_reflected:
            self._jobs.append(job)
        else:
            self._waiting.append((word, job, otherwise))

    def _is_followed(self, thing: Any) -> bool:
        """An installed environment is followed into the rest of its own package."""
        if isinstance(thing, type) and "Env" in [it.__name__ for it in thing.__mro__]:
            self._packages.add(package_of(thing))
        return is_users(thing) or package_of(thing) in {*self._packages, __package__}

    def _lacking(self, what: str) -> str:
        self._lacks.append(what)
        return f"{LACKING}.value_{len(self._lacks) - 1}()"

    def _write(self, target: str, text: str, value: Any) -> None:
        self._places[id(value)] = target, value
        self._lines.append(f"{target} = {text}")

    def _define(self, wanted: str, value: Any) -> None:
        public = public_name(value)
        if public and public[1] == "MujocoEnv":
            self._words.update(READ_BY_BASE.split())
        if public and public[0] == "builtins":
            self._places[id(value)] = public[1], value
        elif isinstance(value, ModuleType) and value.__name__ in OWN_IMPORTS.split():
            self._places[id(value)] = value.__name__, value
        elif public or isinstance(value, ModuleType):
            name = self.claim(wanted)
            start = "from {} import {}".format(*public) if public else f"import {value.__name__}"
            self._lines.append(start if start.endswith(f" {name}") else f"{start} as {name}")
            self._places[id(value)] = name, value
        elif isinstance(value, type | FunctionType) and self._is_followed(value):
            name = self.claim(wanted)
            self._places[id(value)] = name, value
            text = self._class(name, value) if isinstance(value, type) else self._def(name, value)
            self._lines.append(text)
        else:
            self._fill(self.claim(wanted), value)

    def _assign(self, target: str, value: Any) -> None:
        """A container is known by the first place that holds it, so that aliases stay aliases."""
        if type(value) is Sealed:
            self.sealed.append((target, value))
            self._lines.append(f"{target} = None")
            return
        is_container = isinstance(value, list | dict | set | np.ndarray) or space_text(value)
        if is_container and id(value) not in self._places:
            self._fill(target, value)
        else:
            self._lines.append(f"{target} = {self.name_of(value, type(value).__name__.lower())}")

    def _listed(self, values: Iterable[Any]) -> str:
        return "".join(f"{self.name_of(it)}, " for it in values)

    def _fill(self, target: str, value: Any) -> None:
        kind = type(value)
        if kind is Sealed:
            raise ValueError(
                f"Compiled, {value.name} cannot be varied, since it is kept in a tuple, a closure "
                "or a global variable. It can be in an attribute, a list or a dict."
            )
        if kind is list and (items := joined(value)) is not None:
            self._write(target, f"[{items}]", value)
        elif kind is list:
            self._write(target, f"[None] * {len(value)}", value)
            for index, item in enumerate(value):
                self._assign(f"{target}[{index}]", item)
        elif kind in (dict, collections.OrderedDict, collections.defaultdict):
            factory = self.name_of(value.default_factory) if kind is collections.defaultdict else ""
            self._write(target, f"{self.name_of(kind)}({factory})", value)
            self.namespaces.append(value)
            for key, item in value.items():
                self._assign(f"{target}[{self.name_of(key)}]", item)
        elif is_mujocos(value):
            why = (
                NO_SOURCE if kind.__name__ == "MjModel" else f"This {kind.__name__} is not compiled"
            )
            lines = self.robot.lines(target, value) or [f"{target} = {self._lacking(why)}"]
            self._places[id(value)] = target, value
            self._lines += ["import mujoco", *lines]
        elif text := self._made_at_once(value):
            self._write(target, text, value)
        elif kind.__name__ in ("SimpleNamespace", "Namespace") or self._is_followed(kind):
            own = kind if self._is_followed(kind) else SimpleNamespace
            self._write(target, f"object.__new__({self.name_of(own)})", value)
            self.namespaces += [vars(value)] if hasattr(value, "__dict__") else []
            self._give(target, attributes_of(value), hasattr(kind, "__dataclass_fields__"))
        else:
            self._write(target, self._foreign(value), value)

    def _give(self, owner: str, attributes: dict[str, Any], are_all_read: bool = False) -> None:
        for name, value in attributes.items():
            target = f"{owner}.{name}" if name.isidentifier() else f"vars({owner})[{name!r}]"
            job = partial(self._assign, target, value)
            self._once_read("reset" if are_all_read else name, job, f"{target} = {LACKING}.unread")

    def _made_at_once(self, value: Any) -> str | None:
        kind = type(value)
        if text := space_text(value):
            self.namespaces.append(vars(value))
            return text
        if kind is np.ndarray and (text := self.robot.view_text(value)):
            return text
        if kind is np.ndarray:
            text = array_text(value, min(MOST_IN_ONE, self._numbers_left))
            self._numbers_left -= text.count(",") if text else 0
            text = text or self.data.array(value)
            words = f"An array of {value.size:,} items of the type {value.dtype} is not compiled"
            limit = f", since all arrays together may hold {MOST_BYTES:,} bytes"
            return text or self._lacking(words + limit * (value.dtype.name in DTYPES))
        if package_of(kind) == "pandas":
            why = f"A column of this table holds objects, or all data passes {MOST_BYTES:,} bytes"
            return self.data.table(value, self._lacking(why))
        if package_of(kind) == "pygame" and kind.__name__ in ("Rect", "Vector2"):
            return f"{self.name_of(kind)}({self._listed(value)})"
        if kind in GENERATORS:
            return f"{self.name_of(np.random.default_rng if kind is GENERATORS[0] else kind)}()"
        if kind in (tuple, set, frozenset):
            return f"{kind.__name__}([{self._listed(value)}])"
        if kind is collections.deque:
            return f"collections.deque([{self._listed(value)}], {value.maxlen})"
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return f"{self.name_of(kind)}({self._listed(value)})"
        if isinstance(value, enum.Enum):
            return f"{self.name_of(kind)}[{value.name!r}]"
        if kind is MethodType:
            return f"functools.partial({self._listed([value.__func__, value.__self__])})"
        if kind is functools.partial:
            named = "".join(f"{key}={self.name_of(it)}, " for key, it in value.keywords.items())
            return f"functools.partial({self._listed([value.func, *value.args])}{named})"
        if package_of(kind) in ("functools", "numba") and hasattr(value, "__wrapped__"):
            return self.name_of(value.__wrapped__)
        if isinstance(value, list | dict | set | tuple | int | float | str | np.ndarray):
            return self._lacking(
                f"{kind.__name__} is a subclass of a built-in type, which is not compiled"
            )
        return None

    def _foreign(self, value: Any) -> str:
        """Under its library's name, since the compiler knows which ones only draw or log."""
        is_named = isinstance(value, type | FunctionType)
        thing = value if is_named else type(value)
        package, name = package_of(thing).lstrip("_"), thing.__name__
        if package in (it.split(".")[0] for it in PUBLIC) or not name.isidentifier():
            return self._lacking(f"{package}.{name} is not compiled")
        alias = self.claim(name)
        self._lines.append(f"from {package} import {name} as {alias}")
        # The compiler may have a class of this name, whose new object would not be this one.
        return alias if is_named else f"{alias}.{INSTANCE}()"

    def _class(self, name: str, cls: Any) -> str:
        members = {key: it for key, it in vars(cls).items() if not key.startswith("_abc_")}
        bases = [it for it in cls.__bases__ if it.__name__ not in ("object", "Generic")]
        head, body = "", []
        if issubclass(cls, enum.Enum):
            body = [f"{key} = {self.name_of(it.value)}" for key, it in cls.__members__.items()]
            members = {key: it for key, it in members.items() if key not in cls.__members__}
        elif "_fields" in members and bases == [tuple]:
            bases, defaults = (
                [importlib.import_module("typing").NamedTuple],
                members["_field_defaults"],
            )
            for key in members["_fields"]:
                body.append(
                    f"{key}: object"
                    + (f" = {self.name_of(defaults[key])}" if key in defaults else "")
                )
                del members[key]
        elif "__dataclass_fields__" in members:
            head = f"@dataclasses.dataclass(eq={members['__dataclass_params__'].eq})\n"
            body = [self._field(it) for it in dataclasses.fields(cls)]
        is_made, is_env = bool(body), "Env" in [it.__name__ for it in cls.__mro__]
        data = {}
        for key, member in members.items():
            functions = self._methods(member)
            is_special = key.startswith("__") and key.endswith("__")
            if is_made and any(not has_own_source(it) for _, it in functions):
                continue
            for decorator, function in functions:
                word = key if not is_special else "reset"
                word = "self.__init__" if key == "__init__" and is_env else word
                body.append(decorator.format(key) + self._def(key, function, word))
            is_internal = is_special or (is_made and key.startswith("_"))
            if not functions and not is_internal and type(member).__name__ != "member_descriptor":
                data[key] = member
        self.namespaces.append(cls)
        self._give(name, data)
        inside = textwrap.indent("\n".join(body) or "pass", "    ")
        return f"{head}class {name}({', '.join(map(self.name_of, bases))}):\n{inside}"

    def _field(self, field: dataclasses.Field[Any]) -> str:
        options = [f"init={field.init}"]
        for key in ("default", "default_factory"):
            if (value := getattr(field, key)) is not dataclasses.MISSING:
                options.append(f"{key}={self.name_of(value)}")
        return f"{field.name}: object = dataclasses.field({', '.join(options)})"

    @staticmethod
    def _methods(member: Any) -> list[tuple[str, FunctionType]]:
        """The functions of a class's member, each after its decorator."""
        found: list[tuple[str, Any]] = [("", member)]
        if isinstance(member, property):
            found = [("@property\n", member.fget), ("@{}.setter\n", member.fset)]
        elif isinstance(member, staticmethod | classmethod):
            found = [(f"@{type(member).__name__}\n", member.__func__)]
        return [it for it in found if isinstance(it[1], FunctionType)]

    def _stub(self, name: str, why: str) -> str:
        call = self._lacking(why).replace("()", "(given, named)")
        return f"def {name}(*given, **named):\n    return {call}"

    def _def(self, name: str, function: FunctionType, word: str = "reset") -> str:
        """What it uses is followed once some code has the `word`."""
        node = definition_of(function)
        if node is None:
            return self._stub(name, f"The source of {function.__qualname__} cannot be found")
        needs: list[Callable[[], None]] = []
        spell_out_super(node)
        node.name, node.args.defaults, named = name, [], function.__kwdefaults__ or {}
        node.args.kw_defaults = [None] * len(node.args.kwonlyargs)
        try:
            Relinker(function.__code__, partial(self._resolve, function, needs)).visit(node)
        except NameClash:
            return self._stub(name, f"{function.__qualname__} uses one name for two things")

        def parsed(value: Any) -> ast.expr:
            return ast.parse(self.name_of(value), mode="eval").body

        node.args.defaults = list(map(parsed, function.__defaults__ or ()))
        keys = [it.arg for it in node.args.kwonlyargs]
        node.args.kw_defaults = [parsed(named[key]) if key in named else None for key in keys]

        def follow() -> None:
            self._words.update(words_of(node))
            self._jobs.extend(needs)

        self._once_read(word, follow)
        text = ast.unparse(node)
        if package_of(function) != __package__:
            self._written.update(map(str.strip, text.splitlines()))
        return text

    def _resolve(
        self, function: FunctionType, needs: list[Callable[[], None]], path: list[str]
    ) -> list[str]:
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        (name, *rest), space = path, function.__globals__
        key: Any = (id(space), name)
        value = space.get(name, self)
        if name in cells:
            key, value = id(cells[name]), self
            with suppress(ValueError):
                value = cells[name].cell_contents
        if value is self:
            self._names.add(name)
            return path
        self.namespaces.append(space)
        # The user's own modules are no part of the file, so their members become its variables.
        inner, after = value, rest
        while isinstance(inner, ModuleType) and after and after[0] in vars(inner):
            module, inner_name = inner, after[0]
            inner, after = vars(module)[inner_name], after[1:]
            is_own = self._is_followed(module) and package_of(module) not in ("gym", "gymnasium")
            if is_own or stand_in_for(inner) is not inner:
                self.namespaces.append(vars(module))
                value, rest, key = inner, after, (id(vars(module)), inner_name)
                owner = module.__name__.split(".")[-1]
                name = f"{owner}_{inner_name}"
                self._spellings[name] = f"{owner}.{inner_name}"
        if isinstance(value, type) and id(value) in self._places:
            return [self._places[id(value)][0], *rest]
        if key not in self._variables:
            is_ours = (
                isinstance(value, ModuleType) and value.__name__ == name in OWN_IMPORTS.split()
            )
            self._variables[key] = name if is_ours else self.claim(name)
        needs.append(partial(self._bind, key, value))
        return [self._variables[key], *rest]

    def _bind(self, key: Any, value: Any) -> None:
        name = self._variables[key]
        if name in self._bound:
            return
        self._bound.add(name)
        self.variables.append(value)
        value = stand_in_for(value)
        if literal(value) is None and id(value) not in self._places:
            self._names.discard(name)
            self._define(name, value)
            self._names.add(name)
        if (own := self.name_of(value)) != name:
            self._lines.append(f"{name} = {own}")
