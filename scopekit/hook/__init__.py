"""Answer the hook events of Claude Code, Codex and Cursor."""


def main(words: list[str]) -> int:
    from scopekit.hook.run import run

    return run(words)
