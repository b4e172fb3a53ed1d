"""Turn values into the parts of a page, as React would, keeping every alternative.

Invariant: nothing is rendered before it is asked for: neither an element's children nor a component's result.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from scopekit.graph.frameworks import routers
from scopekit.graph.frameworks.canvas import canvas_result
from scopekit.graph.frameworks.routes import OUTLET, Slot, render_routes, show_outlet
from scopekit.graph.index.index import module_name
from scopekit.graph.interpret.builtins import REACT_PACKAGES
from scopekit.graph.interpret.evaluate import call, enter, recursion_limit
from scopekit.graph.interpret.modules import writes_markup
from scopekit.graph.interpret.operators import as_record, bare, spread_into
from scopekit.graph.interpret.styling import join_classes
from scopekit.graph.interpret.values import (
    ANY_PROPS,
    UNKNOWN,
    Closure,
    Const,
    External,
    Field,
    Frame,
    Items,
    Joined,
    Many,
    Markup,
    Maybe,
    Obj,
    OneOf,
    Row,
    Styled,
    Value,
    is_null,
    is_opaque,
    one_of,
    options,
    spellings,
    text_of,
    truth,
)
from scopekit.graph.libraries import shapes as libraries
from scopekit.graph.render.nodes import Call, Context, Loop, Node, Part, Portal, Text, Within, either
from scopekit.parsers.css.sheet import HOLE

MAX_DEPTH = 400
_MAX_PROP_NESTING = 4
_MAX_SELF_NESTING = 3
_NEVER_CONTENT = ("className", "style", "sx", "key", "ref", "css", "as", "component", "children")
_HEADINGS = one_of(Const(f"h{level}") for level in range(1, 7))
ANY_ROW = Row(None, UNKNOWN, None, 1)


class Renderer:
    def render(self, value: Value, context: Context) -> list[Part]:
        if type(value) is Markup:
            return self._element(value, context)
        if type(value) is Const:
            return [] if value.value is None or isinstance(value.value, bool) or value.value == "" else [Text(value)]
        if type(value) is Items:
            return [part for item in value.items for part in self.render(item, context)]
        if type(value) is OneOf:
            *others, usual = value.options
            inner = context._replace(optional=True, unlikely=context.unlikely + 1)
            branches = [self.render(option, inner) for option in others]
            return either([*branches, self.render(usual, context._replace(optional=True))])
        if type(value) is Many:
            inner = context._replace(optional=True, many=True, row=context.row or ANY_ROW)
            return [Loop(body)] if (body := self.render(value.item, inner)) else []
        if type(value) is Maybe:
            return either([self.render(value.item, context._replace(optional=True)), []])
        if type(value) is External:
            return self._result(value, context)
        if type(value) is Slot:
            return render_routes(value.routes, None, context, value.matching)
        return [Text(value)] if value is UNKNOWN or isinstance(value, Joined) else []

    def _element(self, site: Markup, context: Context) -> list[Part]:
        if context.depth > MAX_DEPTH:
            return [Text(UNKNOWN)]
        if site.frame.row and site.frame.row is not context.row:
            context = context._replace(row=site.frame.row)
        if isinstance(site.element.tag, str):
            return self._use_kind(site, context)
        return [Call(site, context, partial(self._use_kind, site))]

    def _use_kind(self, site: Markup, context: Context) -> list[Part]:
        return self.use(site, site.kind.value, site.props, context)

    def use(self, site: Markup | None, kind: Value, props: Obj, context: Context) -> list[Part]:
        """Render a component or tag. `site` is the element that asked for it, if any did."""
        if type(kind) is Closure:
            return self._component(site, kind, props, context)
        if type(kind) is OneOf:
            inner = context._replace(optional=True)
            return either([self.use(site, option, props, inner) for option in kind.options if not is_null(option)])
        if type(kind) is External and (wrapped := _wrapped_by(kind)):
            return self.use(site, wrapped, Obj(props.fields, is_open=True, absent=_NOT_INJECTED), context)
        if site is None:
            return [Text(UNKNOWN)]
        if type(kind) is Styled:
            return self._styled(site, kind, props, context)
        if type(kind) is External and kind.package and not _is_from_hook(kind):
            return self._library(site, kind, props, context)
        if is_null(kind):
            return []
        if spellings(kind) == [f"h{HOLE}"]:
            return self.use(site, _HEADINGS, props, context)
        tag = text_of(kind)
        if tag is None:
            return [self._gap(site, props, context)]
        return [self._node(site, tag.lower(), props, context)] if tag else self.render(props.get("children"), context)

    def _component(self, site: Markup | None, closure: Closure, props: Obj, context: Context) -> list[Part]:
        frame = Frame(site, site.frame.row if site else None)
        turns = sum(caller.element is site.element for caller in site.callers()) if site else 0
        if turns >= recursion_limit(frame) - 1 or context.depth > MAX_DEPTH:
            return [Text(UNKNOWN)]
        name = closure.function.name
        if closure.statics:
            name = text_of(closure.statics.get("displayName")) or name
            defaults = as_record(closure.statics.get("defaultProps")).fields
            unset = {key: field for key, field in defaults.items() if is_null(props.get(key))}
            props = Obj(props.fields | unset, props.open, props.absent)
        if context.use:
            context.use.entered.append(closure.function)
        result = canvas_result(closure, props, frame) or enter(closure, [props, UNKNOWN], frame)
        within = Within(name, context.within, True) if name else context.within
        return self.render(result, context._replace(within=within, depth=context.depth + 1))

    def _node(self, site: Markup, tag: str, props: Obj, context: Context) -> Node:
        node = Node(site, tag, props, context)
        raw = "dangerouslySetInnerHTML" in props.fields
        node.fill(lambda: [Text(UNKNOWN)] if raw else self.render(props.get("children"), self._inside(node)))
        return node

    def _inside(self, node: Node) -> Context:
        view, use, _, _, within, route, outlet, row, _, _, _, fallback, depth, unlikely = node.context
        return Context(
            view, use, node, node, within, route, outlet, row, node.gap, False, False, fallback, depth + 1, unlikely
        )

    def _styled(self, site: Markup, kind: Styled, props: Obj, context: Context) -> list[Part]:
        given, props = props, Obj({})
        spread_into(props, Obj(as_record(kind.statics.get("defaultProps")).fields) if kind.statics else props)
        spread_into(props, given)
        classes = [given.get("className")]
        for attrs in kind.attrs:
            added = as_record(call(attrs, [props], site.frame) if type(attrs) is Closure else attrs)
            classes.append(added.get("className"))
            props.fields.update(added.fields)
        # A wrapper's class comes after that of what it wraps, so the layers end up in the order in which they win.
        props = props.having(className=join_classes([kind.layer, *classes]))
        base = kind.base
        if kind.layer.label:
            context = context._replace(within=Within(kind.layer.label, context.within, False))
        if "as" in props.fields and type(base) is not Styled:
            base = one_of(base if is_null(option) else option for option in options(props.get("as")))
            props = props.without("as")
        return self.use(site, base, props, context)

    def _library(self, site: Markup, kind: External, props: Obj, context: Context) -> list[Part]:
        if kind.package.startswith(libraries.ROUTERS):
            parts = routers.router_element(self, site, kind, props, context)
            if parts is not None:
                return parts
        # SVGR names the component after its file.
        name = module_name(kind.package).replace("-", "") if ".svg" in kind.package else kind.name
        shape = libraries.shape_of(kind.package, kind.names, name)
        if (
            kind.names == ("default",)
            and not name[:1].isupper()
            and ".svg" not in kind.package
            and site.kind.value is kind
        ):
            name = site.element.label
        context = context._replace(within=Within(name, context.within, False), depth=context.depth + 1)
        if shape.kind == "hidden":
            return []
        if shape.kind == "through":
            # A provider only holds its value, and what is in that shows wherever it is read.
            return self._passed(site, props.without("value"), context, in_turn=True)
        if shape.kind == "portal":
            return [Portal(self._passed(site, props, _in_portal(context)._replace(optional=True), in_turn=True))]
        as_child = libraries.is_slot(kind.package, kind.names) or (
            "asChild" in props.fields and truth(props.get("asChild"))
        )
        if as_child and shape.wraps:
            wrapper = self._gap(site, Obj({}), context)
            wrapper.tag, wrapper.library, wrapper.name = shape.tag, kind.package, name
            wrapper.fill(lambda: self._onto_child(props.without("asChild"), self._inside(wrapper)))
            return [wrapper]
        if as_child is not False:
            merged = self._onto_child(
                props.without("asChild"), context if as_child else context._replace(optional=True)
            )
            if as_child:
                return merged
            return either(
                [merged, self._library(site, kind, props.without("asChild"), context._replace(optional=True))]
            )
        if shape.classes:
            props = props.having(className=join_classes([Const(shape.classes), props.get("className")]))
        root = next((props.get(key) for key in ("component", "as") if key in props.fields), UNKNOWN)
        if all(type(option) in (Closure, Styled) for option in options(root)):
            # The library renders the project's component, which makes the element.
            added = props.without("component", "as").having(className=join_classes([props.get("className"), UNKNOWN]))
            return self.use(site, root, Obj(added.fields, True, _NOT_INJECTED), context)
        if shape.in_portal:
            context = _in_portal(context)
        node = self._gap(site, props, context._replace(optional=True) if shape.optional or shape.in_portal else context)
        node.tag = text_of(root) if props.fields.keys() & {"component", "as"} and not is_null(root) else shape.tag
        node.gap, node.library, node.name, node.shape = shape.kind == "gap", kind.package, name, shape
        node.root_class = shape.classes.partition(" ")[0]
        return [Portal([node])] if shape.in_portal else either([[node], []]) if shape.optional else [node]

    def _onto_child(self, props: Obj, context: Context) -> list[Part]:
        def merge(child: Value) -> Value:
            if type(child) is Items and len(child.items) == 1:
                return merge(child.items[0])
            if type(child) is not Markup:
                return child
            own = child.props
            classes = Field(lambda: join_classes([props.get("className"), own.get("className")]))
            fields = props.without("children").fields | own.fields | {"className": classes}
            return child.with_props(Obj(fields, True, _NOT_INJECTED if not own.open else own.absent))

        return self.render(one_of(map(merge, options(props.get("children")))), context)

    def _gap(self, site: Markup, props: Obj, context: Context) -> Node:
        node = Node(site, None, props, context)
        node.gap = True
        node.fill(lambda: self._passed(site, props, self._inside(node), in_turn=False))
        return node

    def _passed(self, site: Markup, props: Obj, context: Context, in_turn: bool) -> list[Part]:
        """What a dependency may show of its props: its children, and any markup in the others."""
        frame = Frame(site, site.frame.row)
        given = options(props.get("children"))
        children = one_of(enter(each, None, frame) if type(each) is Closure else each for each in given)
        # A function among the props may return this very element again.
        is_repeat = sum(caller.element is site.element for caller in site.callers()) >= _MAX_SELF_NESTING
        others = [
            (found, key == "fallback")
            for key, field in props.fields.items()
            if not is_repeat and key not in _NEVER_CONTENT and not (key.startswith("on") and key[2:3].isupper())
            for found in _markup_in(field.value, frame, _MAX_PROP_NESTING)
        ]
        if not others:
            return self.render(children, context)
        inner = context._replace(optional=True)
        shown = [
            self.render(each, inner._replace(fallback=True) if is_fallback else inner)
            for each, is_fallback in ((children, False), *others)
            if not is_null(each)
        ]
        return either(shown) if in_turn else [Loop(either(shown), loose=True)]

    def _result(self, value: External, context: Context) -> list[Part]:
        """What a dependency's function returned."""
        name = value.name
        if value is OUTLET or name == "useOutlet":
            return show_outlet(None, context)
        if value.given and value.names[-1] == "()":
            if name == "createPortal":
                return [Portal(self.render(value.given[0], _in_portal(context)))]
            if name == "useRoutes":
                return render_routes(routers.table_of(self, value.given[0]), None, context)
        frame = context.outer.site.frame if context.outer else Frame()
        found = [each for given in _shown_by(value) for each in _markup_in(given, frame, 0)]
        return [Text(value), *self.render(Many(one_of(found)), context)] if found else [Text(value)]


_NOT_INJECTED = frozenset({"as", "asChild", "children", "className", "component", "size", "variant"})


def _in_portal(context: Context) -> Context:
    """Most of what is in portals is closed most of the time."""
    return context._replace(parent=None, in_portal=True, unlikely=context.unlikely + 3)


def _is_from_hook(kind: External) -> bool:
    """What React's hooks return, such as a context's value, is not React's own."""
    return kind.package in REACT_PACKAGES and "()" in kind.names and any(name[:3] == "use" for name in kind.names[:2])


def _wrapped_by(kind: External) -> Value | None:
    """The component in a dependency's higher-order call, such as `connect(…)(Cart)`."""
    first = kind.given[0] if kind.given and kind.names[-1] == "()" else None
    return first if first and (writes_markup(first) or type(first) is Styled or _is_wrapping(first)) else None


def _is_wrapping(value: Value) -> bool:
    return type(value) is External and _wrapped_by(value) is not None


def _markup_in(value: Value, frame: Frame, depth: int) -> Iterator[Value]:
    """The markup that a value holds or, when called, returns."""
    for option in options(bare(value)):
        if type(option) is Markup:
            yield option
        elif type(option) is Closure and writes_markup(option):
            yield enter(option, [ANY_PROPS, UNKNOWN, UNKNOWN] if option.function.name[:1].isupper() else None, frame)
        elif depth and type(option) is Items:
            for item in option.items:
                yield from _markup_in(item, frame, depth - 1)
        elif depth and type(option) is Obj:
            for field in option.fields.values():
                yield from _markup_in(field.value, frame, depth - 1)


def _shown_by(result: External) -> Iterator[Value]:
    """What a call was given. A property of an earlier result, such as a table's `cell`, is sought in its settings."""
    for given in result.given if result.names[-1:] == ("()",) else ():
        if not is_opaque(given):
            yield given
        elif type(given) is External and given.names[-1:] != ("()",) and given.names[-1] != result.name:
            yield from _fields_named(given.names[-1], given, 3 * _MAX_PROP_NESTING)


def _fields_named(key: str, value: Value, depth: int) -> Iterator[Value]:
    for option in options(bare(value)) if depth else ():
        if isinstance(option, External | Items):
            for inner in option.given if isinstance(option, External) else option.items:
                yield from _fields_named(key, inner, depth - 1)
        elif type(option) is Obj and key in option.fields:
            yield option.get(key)
        elif type(option) is Obj and "columns" in option.fields:
            yield from _fields_named(key, option.get("columns"), depth - 1)
