"""Lower a module's top level: imports, exports and bindings."""

from __future__ import annotations

from operator import attrgetter

from scopekit.parsers.python import idioms
from scopekit.parsers.python.expressions import Lowering
from scopekit.parsers.python.frameworks import Vocabulary, submodule
from scopekit.parsers.python.statements import Body, Module
from scopekit.parsers.python.syntax import parse
from scopekit.parsers.summary import Expr, Import, Name, Summary


def summarize_module(source: bytes) -> Summary:
    tree = parse(source)
    lowering = Lowering(tree, source)
    module, vocabulary, page = Module(tree, lowering), lowering.vocabulary, lowering.page
    Body(module, module.bindings).run(tree.module.body)
    named = {name: Import(*origin) for name, origin in vocabulary.imported.items()} | module.bindings
    bindings = {name: value for name, value in (_starred(vocabulary) | named).items() if name not in idioms.RESERVED}
    packaged = [submodule(*origin) for origin in vocabulary.imported.values() if origin[1] != "*"]
    by_start = attrgetter("start")
    return Summary(
        bindings=bindings,
        exports={name: Name(name) for name in named if name.isidentifier()},
        reexports=tuple(vocabulary.other_stars),
        imports=tuple(dict.fromkeys([*vocabulary.modules, *packaged, *page.imports])),
        mounts=tuple(module.mounts),
        elements=tuple(sorted(page.elements, key=by_start)),
        sheets=tuple(page.sheets),
        functions=tuple(sorted(lowering.functions, key=by_start)),
        diagnostics=(*tree.diagnostics, *page.diagnostics),
    )


def _starred(vocabulary: Vocabulary) -> dict[str, Expr]:
    """Any name may come from `from module import *`."""
    stars = vocabulary.other_stars
    return {name: Import("*" if stars[1:] else stars[0], name) for name in vocabulary.names} if stars else {}
