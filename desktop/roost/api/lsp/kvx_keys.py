"""What the sections and keys of a kvx file mean to Roost."""

import re

_OTHERS = "Codify's; Roost keeps it and does nothing with it."

# By a section's kind: what it is, and its keys. N stands for a number.
Kinds = dict[str, tuple[str, dict[str, str]]]

WORKFLOW_KINDS: Kinds = {
    "meta": (
        "Which plan is active.",
        {
            "active_feature": "Selects spec/FEATURE/spec.kvx as the plan.",
            "name": "The workflow's name.",
            "source_of_truth": _OTHERS,
        },
    ),
    "mode": (
        "How tasks pass from pending to done.",
        {
            "name": "standard: a task is required done. prod: implemented will do. "
            "parallel: as prod, with several tasks at once unless their touches overlap."
        },
    ),
    "limits": (
        "How much runs at once.",
        {"max_in_progress": "Tasks in progress at once. Default: 1, or 8 in parallel mode."},
    ),
    "principle": ("Principles, under any keys. Each task's brief has them.", {}),
    "hard_rules": ("Rules, under any keys. Each task's brief has them.", {}),
    **{name: (_OTHERS, {}) for name in ("loop", "memory", "status_values", "render", "adapters", "agents")},
}
SPEC_KINDS: Kinds = {
    "meta": ("The feature.", {"feature": "The feature's name.", "intro": "Its goal, in a sentence."}),
    "req": (
        "A requirement, with its acceptance criteria.",
        {
            "title": "What is required.",
            "story": "Who wants it, and why.",
            "ac_N": 'An acceptance criterion. A task names ac_2 of [req.3] as "3.2".',
        },
    ),
    "task": (
        "A task. Without a wave, it is only a heading.",
        {
            "title": "What the task achieves.",
            "status": "pending, in_progress, implemented or done. Roost rewrites it as the task moves.",
            "wave": "A whole number. Lower waves are taken first. A task without one is only a heading.",
            "requires": "The ids of the tasks that must be done before this one starts.",
            "reqs": 'The criteria that it meets. "3.2" is ac_2 of [req.3].',
            "symbols": "Names that the code must define before the task is done.",
            "touches": "Paths, folders or globs. Each must match a change. Other edits get a warning.",
            "verify_cmd": "A shell command that must pass for the task to be done. It needs your approval.",
            "do_N": "A step, which goes into the task's brief.",
            "note": "A remark, which goes into the task's brief.",
            "section": "A label for the part of the plan that it belongs to.",
            "property": _OTHERS,
            "validates": _OTHERS,
        },
    ),
    "design": ("Notes on the design.", {"overview": "The design in short.", "include": _OTHERS}),
    "tasks": (_OTHERS, {}),
}


def kinds_in(path: str) -> Kinds:
    return WORKFLOW_KINDS if path.endswith("/workflow.kvx") else SPEC_KINDS


def meaning(path: str, kind: str, key: str | None = None) -> str:
    """Of a key, or of the section itself. Empty where Roost knows of none."""
    about, keys = kinds_in(path).get(kind, ("", {}))
    return about if key is None else keys.get(re.sub(r"_\d+$", "_N", key), "")
