import random

import pytest

from copilot_hangar.core.sources.parsing.edits import (
    diff_of_arguments,
    diff_of_patch,
    diff_of_recorded,
)
from copilot_hangar.core.text.diffs import changed_lines, diff_of_texts, split_diff

ONE_CHANGE = "--- /p/a.py\n+++ /p/a.py\n@@ -1,1 +1,1 @@\n-old\n+new\n"
CREATED = "--- /dev/null\n+++ /p/a.py\n@@ -0,0 +1,1 @@\n+new\n"


def applied(file, old):
    new, done = [], 0
    for hunk in file.hunks:
        before = [line[1:] for line in hunk.lines if line[0] != "+"]
        new += old[done : hunk.old_start - 1]
        done = hunk.old_start - 1 + len(before)
        assert old[hunk.old_start - 1 : done] == before
        assert len(new) == hunk.new_start - 1
        new += [line[1:] for line in hunk.lines if line[0] != "-"]
    return new + old[done:]


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def test_a_diff_turns_the_old_text_into_the_new_whatever_its_lines_look_like():
    rng = random.Random(1)
    choices = ["-- a", "++ b", "@@ -1 +1 @@", "", " ", "diff --git", "x\u2028y", *"abcdef"]
    for _ in range(1000):
        old = rng.choices(choices, k=rng.randrange(30))
        new = [rng.choice(choices) if rng.random() < 0.15 else line for line in old]
        new.insert(rng.randrange(len(new) + 1), rng.choice(choices))
        del new[rng.randrange(len(new))]
        new.append("end")
        diff = diff_of_texts("f", text_of(old), text_of(new))
        first, second = split_diff(diff + ONE_CHANGE)
        assert applied(first, old) == new
        assert (first.text, second.text) == (diff, ONE_CHANGE)


def test_a_huge_file_with_two_changes_has_a_small_diff():
    old = [f"line {number % 50}" for number in range(60_000)]
    new = ["first", *old[1:-1], "last"]
    (file,) = split_diff(diff_of_texts("f", text_of(old), text_of(new)))
    assert (file.added, file.removed, applied(file, old)) == (2, 2, new)


def test_a_huge_file_that_is_rewritten_is_replaced_whole():
    old, new = ([f"{word} {number}" for number in range(20_000)] for word in "ab")
    (file,) = split_diff(diff_of_texts("f", text_of(old), text_of(new)))
    assert applied(file, old) == new


def test_an_unchanged_file_has_no_diff():
    assert diff_of_texts("f", "same\r\n", "same\n") == ""


def test_changed_lines_leave_out_headers_and_context():
    assert changed_lines(diff_of_texts("f", "a\n-- b\n", "a\n++ c\n")) == ["-- b", "++ c"]


@pytest.mark.parametrize(
    ("name", "arguments", "diff"),
    [
        ("edit", {"path": "/p/a.py", "old_str": "old", "new_str": "new"}, ONE_CHANGE),
        ("Edit", {"file_path": "/p/a.py", "old_string": "old", "new_string": "new"}, ONE_CHANGE),
        (
            "MultiEdit",
            {"file_path": "/p/a.py", "edits": [{"old_string": "old", "new_string": "new"}]},
            ONE_CHANGE,
        ),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "/p/a.py", "oldString": "old", "newString": "new"}]},
            ONE_CHANGE,
        ),
        ("create", {"path": "/p/a.py", "file_text": "new\n"}, CREATED),
        ("create", {"path": "/p/a.py", "new_string": "new"}, CREATED),
        ("write", {"filePath": "/p/a.py", "content": "new"}, CREATED),
        (
            "str_replace_editor",
            {"command": "create", "path": "/p/a.py", "file_text": "new"},
            CREATED,
        ),
        ("str_replace_editor", {"command": "view", "path": "/p/a.py"}, ""),
        ("apply_patch", "*** Begin Patch\n*** Add File: /p/a.py\n+new\n*** End Patch", CREATED),
        ("view", {"path": "/p/a.py", "content": "new"}, ""),
        ("edit", {"path": "/p/a.py", "old_str": 1, "new_str": []}, ""),
    ],
)
def test_each_agents_arguments_give_the_same_diff(name, arguments, diff):
    assert diff_of_arguments(name, arguments) == diff


def test_a_patch_can_update_move_and_delete():
    patch = (
        "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ def f():\n x\n-1\n+2\n@@\n+3\n"
        "*** End of File\n*** Delete File: c\n*** End Patch\n"
    )
    assert diff_of_patch(patch) == (
        "--- a\n+++ b\n@@ -1,2 +1,2 @@\n x\n-1\n+2\n@@ -2,0 +3,1 @@\n+3\n--- c\n+++ /dev/null\n"
    )


@pytest.mark.parametrize(
    "recorded",
    [
        "@@ -1 +1 @@\n-old\n+new\n\\ No newline at end of file\n",
        "Index: a.py\n====\n--- a.py\tCurrent\n+++ a.py\tProposed\n@@ -1,1 +1,1 @@\n-old\n+new\n",
        "\ndiff --git a b\n--- a/p/a.py\n+++ b/p/a.py\n@@ -1,9 +1,1 @@\n-old\n+new\n\n",
    ],
)
def test_a_recorded_diff_gets_the_calls_path_and_right_counts(recorded):
    assert diff_of_recorded(recorded, ["/p/a.py"]) == ONE_CHANGE


def test_a_recorded_diff_of_several_files_matches_each_to_its_path():
    recorded = (
        "--- a/dev/null\n+++ b/p/a.py\n@@ -1,0 +1,1 @@\n+new\n\n\n"
        "--- a/C:/q/a.py\n+++ b/C:/q/a.py\n@@ -1 +1 @@\n-old\n+new\n"
    )
    diff = diff_of_recorded(recorded, ["C:\\q\\a.py", "/p/a.py"])
    assert diff == CREATED + ONE_CHANGE.replace("/p/a.py", "C:\\q\\a.py")
