"""Class joiners and CSS-in-JS libraries, as functions on values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from scopekit.graph.interpret.operators import COMPUTED, as_list, as_record, bare
from scopekit.graph.interpret.values import (
    EMPTY,
    SPACE,
    UNKNOWN,
    Const,
    Frame,
    Items,
    Joined,
    Maybe,
    Merged,
    Native,
    Obj,
    OneOf,
    Styled,
    StyledClass,
    Value,
    argument,
    is_null,
    one_of,
    options,
    spellings,
    text_of,
    truth,
)
from scopekit.parsers.css.sheet import HOLE

_JOINERS = ("clsx", "clsx/lite", "classnames", "classnames/dedupe", "classcat")
_JOINER_NAMES = ("clsx", "cn", "cx", "classNames", "twJoin", "mergeClasses")
_STYLED_BY_DEFAULT = ("styled-components", "styled-components/macro", "@emotion/styled", "@emotion/styled/macro")
_STYLED_ELSEWHERE = ("@emotion/", "@mui/", "@material-ui/", "@linaria/", "goober", "styled-components")


def known(package: str, path: str) -> Value | None:
    if package in _JOINERS or path in _JOINER_NAMES:
        return Native(lambda arguments, _: join_classes(arguments))
    if package == "tailwind-merge" and path == "twMerge":
        return Native(lambda arguments, _: Merged(join_classes(arguments).parts))
    if path == "cva" or (path == "tv" and package == "tailwind-variants"):
        return Native(_variants)
    if package.startswith(_STYLED_ELSEWHERE):
        is_default = package in _STYLED_BY_DEFAULT or package.endswith("/styled")
        if path == "styled" or (path == "default" and is_default):
            return Native(
                lambda arguments, _: _factory(package, argument(arguments, 0), (), _label(argument(arguments, 1))),
                lambda tag: _factory(package, Const(tag), ()),
            )
        if path in ("useThemeProps", "useDefaultProps") or package.endswith("/useThemeProps"):
            return Native(lambda arguments, _: as_record(argument(arguments, 0)).get("props"))
        if path == "css":
            return Native(lambda arguments, _: StyledClass(package, tuple(arguments)))
    return None


def join_classes(values: Iterable[Value]) -> Joined:
    return Joined(part for value in values for piece in _class_texts(value) for part in (SPACE, piece))


def _class_texts(value: Value) -> Iterator[Value]:
    if isinstance(value, Maybe):
        yield one_of([EMPTY, join_classes([value.item])])
    elif type(value) is Items:
        for item in value.items:
            yield from _class_texts(item)
    elif type(value) is OneOf:
        yield one_of(join_classes([option]) for option in value.options)
    elif type(value) is Obj:
        for key, field in value.fields.items():
            holds, entry = truth(field.value), field.entry
            name = Const(key, field.path, entry.start, entry.end) if entry else Const(key)
            if holds is not False:
                text = field.key or UNKNOWN if key.startswith(COMPUTED) else name
                yield text if holds else one_of([text, EMPTY])
        if value.open and not any(key.startswith(COMPUTED) for key in value.fields):
            yield UNKNOWN
    elif type(value) is not Const or isinstance(value.value, str):
        yield value


def _variants(arguments: list[Value], _: Frame) -> Value:
    first = argument(arguments, 0)
    base, config = (first.get("base"), first) if type(first) is Obj else (first, as_record(argument(arguments, 1)))

    def classes(given: list[Value], _: Frame) -> Value:
        props, defaults = as_record(argument(given, 0)), as_record(config.get("defaultVariants"))
        parts = [base]
        for name, field in as_record(config.get("variants")).fields.items():
            chosen = one_of(defaults.get(name) if is_null(each) else each for each in options(props.get(name)))
            choices, keys = as_record(field.value), spellings(chosen)
            keys = [*choices.fields, ""] if any(HOLE in key for key in keys) else keys
            parts.append(one_of(map(choices.get, keys)))
        for compound in as_list(config.get("compoundVariants")).items:
            record = as_record(bare(compound))
            parts.append(Maybe(Items([record.get("class"), record.get("className")])))
        return join_classes([*parts, props.get("class"), props.get("className")])

    return UNKNOWN if "slots" in config.fields else Native(classes)


def _label(settings: Value) -> str:
    given = as_record(settings)
    return next(filter(None, (text_of(given.get(key)) for key in ("name", "label", "displayName"))), "")


def _factory(package: str, base: Value, attrs: tuple[Value, ...], label: str = "") -> Native:
    def configured(method: str, arguments: list[Value], _: Frame) -> Value:
        return _factory(
            package,
            base,
            (*attrs, *arguments[:1]) if method == "attrs" else attrs,
            label or (_label(argument(arguments, 0)) if method == "withConfig" else ""),
        )

    return Native(
        lambda arguments, _: Styled(base, StyledClass(package, tuple(arguments), label), attrs),
        lambda method: Native(partial(configured, method)),
    )
