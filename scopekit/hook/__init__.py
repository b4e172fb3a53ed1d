"""Answer the hook events of Claude Code, Codex and Cursor."""

import gc


def main(words: list[str]) -> int:
    # The process is short and its objects all live on, so collecting garbage, now or at exit, only delays the agent.
    gc.disable()
    from scopekit.hook.run import run

    exit_code = run(words)
    gc.freeze()
    return exit_code
