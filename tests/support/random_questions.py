"""Seeded questions of every kind about a `random_app`, and a project's whole answers to them."""

import json
import re

from scopekit import Project
from scopekit.errors import ScopekitError

SELECTORS = (".button", ".card .button", ".rows > li", ".accent", ".heading", "main > p.end", ".amber", ".birch")
NAMES = ("Button", "Card", "List", "var(--ink)", ".button", "src/constants.js:1", "src/app.css:4")


def _dump(node, pad=""):
    tag, classes, inside = node
    lines = [f"{pad}  {inside}"] if isinstance(inside, str) else [_dump(child, f"{pad}  ") for child in inside]
    return "\n".join([pad + (f'<{tag} class="{classes}">' if classes else f"<{tag}>"), *lines, f"{pad}</{tag}>"])


def _leaves(node, path=(), hops=()):
    tag, classes, inside = node
    hops = (*hops, ".".join([tag, *classes.split()]))
    for index, child in enumerate(inside):
        if isinstance(child[2], str):
            position = f"[{index + 1}/{len(inside)}]"
            yield child, (*path, index), (*hops, ".".join([child[0], *child[1].split()]) + position)
        else:
            yield from _leaves(child, (*path, index), hops)


def page_questions(random, pages):
    """What a browser would report of one element on each page, and questions by name."""
    questions = []
    for url, page in pages.items():
        (tag, classes, text), path, hops = random.choice(list(_leaves(page)))
        mention = (
            f'<mentioned-element>\ndom: body › div#root › {" › ".join(hops)}\ntext: "{text}"\n</mentioned-element>'
        )
        pick = {"tagName": tag, "classList": classes.split(), "text": text}
        dom = f'<div id="root">\n{_dump(page, "  ")}\n</div>'
        questions += [
            ("locate", {"evidence": {"mention": mention}}),
            ("locate", {"evidence": {"pick": pick, "url": url}}),
            ("locate", {"evidence": {"dom": dom, "path": ".".join(map(str, (0, *path)))}}),
        ]
    target = {"mention": mention, "url": url}
    return [
        *questions,
        ("edit", {"target": target, "styles": {"color": "red"}, "dry_run": True}),
        ("edit", {"target": target, "text": "Changed", "dry_run": True}),
        *(("locate", {"evidence": {"selector": selector}}) for selector in random.sample(SELECTORS, 2)),
        *(("owner", {"selector": selector}) for selector in SELECTORS),
        *(("impact", {"name": name}) for name in NAMES),
    ]


def source_questions(random, files):
    """Questions by place, about two elements of the files as they are now."""
    found = [(path, tag) for path in sorted(files) for tag in re.finditer(r"<\w+(?= className| label)", files[path])]
    questions = []
    for path, tag in random.sample(found, 2):
        text = files[path]
        *above, before = text[: tag.start()].split("\n")
        target = {"at": f"{path}:{len(above) + 1}:{len(before) + 1}"}
        sheet = files["src/app.css"].replace("padding: 4px", "padding: 5px")
        questions += [
            ("locate", {"evidence": target}),
            ("impact", {"name": f"{path}:{len(above) + 1}"}),
            ("guard", {"target": target, "files": {path: f'{text[: tag.end()]} title="x"{text[tag.end() :]}'}}),
            ("guard", {"target": target, "files": {"src/app.css": sheet}}),
            ("edit", {"target": target, "styles": {"color": "red"}, "dry_run": True}),
        ]
    return questions


def answers(project, questions):
    """Each answer or refusal in full, by its question."""
    given = {}
    for method, arguments in questions:
        try:
            answer = getattr(project, method)(**arguments).model_dump(exclude_defaults=True)
        except ScopekitError as error:
            answer = {"error": error.code, "message": str(error)}
        given[f"{method} {json.dumps(arguments, ensure_ascii=False)}"] = answer
    return given


def fresh_answers(root, questions):
    with Project(root) as project:
        return answers(project, questions)
