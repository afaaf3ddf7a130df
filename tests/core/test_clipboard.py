import pyperclip

from copilot_hangar.core.system.clipboard import copy_text


def test_a_copy_is_claimed_once_it_was_read_back(clipboard):
    assert copy_text("/resume x", asked_terminal=True).report("it") == "Copied it to the clipboard."
    assert clipboard == ["/resume x"]


def test_a_helper_that_fails_silently_is_not_believed(monkeypatch):
    monkeypatch.setattr(pyperclip, "paste", lambda: "something older")
    report = copy_text("/resume x", asked_terminal=True).report("it")
    assert "Copied" not in report
    assert "OSC 52" in report


def test_with_no_route_it_says_so(monkeypatch):
    def no_display(text):
        raise pyperclip.PyperclipException

    monkeypatch.setattr(pyperclip, "copy", no_display)
    assert "was not copied" in copy_text("x", asked_terminal=False).report("it")
