import pytest

from copilot_hangar.core.library.states import session_state


@pytest.mark.parametrize(
    ("trace", "facts", "state"),
    [
        ("original", "is_reachable has_log", "ok"),
        ("original", "is_reachable", "ok"),
        ("original", "is_reachable has_log has_kept_copy", "ok"),
        ("original", "is_reachable has_log was_pruned", "ok"),
        ("original", "has_log", "unreachable"),
        ("original", "has_log has_kept_copy", "unreachable"),
        ("original", "has_log was_pruned", "unreachable"),
        ("original", "is_reachable has_log has_lost_its_turns", "unreachable"),
        ("original", "is_reachable has_lost_its_turns", "missing"),
        ("original", "has_lost_its_turns", "unreachable"),
        ("gone", "is_reachable", "missing"),
        ("gone", "", "unreachable"),
        ("gone", "was_pruned", "missing"),
        ("wiped_log", "is_reachable", "unreachable"),
        ("kept_copy", "is_reachable has_kept_copy", "kept"),
        ("kept_copy", "has_kept_copy", "kept"),
        ("kept_copy", "is_reachable", "unreachable"),
        ("awaited", "is_reachable", "ok"),
        ("awaited", "", "ok"),
    ],
)
def test_each_state(trace, facts, state):
    assert (
        session_state(trace, **{"is_reachable": False} | dict.fromkeys(facts.split(), True))
        == state
    )
