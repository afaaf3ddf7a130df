"""The installed program in a real terminal."""

from support.world import HANGAR


def test_find_file_and_copy_typed_in_one_burst(world, terminal):
    world.add_sample("copilot-1.0.102")
    world.add_sample("vscode-1.139")
    terminal.start(HANGAR)
    terminal.sees("23 sessions")
    terminal.press("/postgers upgrde", "Enter", "a", "Infra", "Enter")
    terminal.sees("Added 1 session")
    terminal.sees("Take a snapshot")
    terminal.press("c")
    terminal.until(lambda: terminal.tmux("show-buffer"))
    assert terminal.tmux("show-buffer") == "/resume 88ff4348-3d59-44eb-9b8e-4473edcf3c19"
    terminal.sees("/resume 88ff4348")
    terminal.press("q")
    terminal.sees("exited 0")
    assert world.show("88ff4348")["workspaces"] == ["Infra"]


def test_one_key_opens_the_demo(terminal):
    terminal.start(HANGAR, size=(80, 24))
    terminal.sees("No Copilot history yet")
    terminal.press("D")
    terminal.sees("Fix JWT refresh race")


def test_prune_asks_first(world, terminal):
    world.add_sample("copilot-1.0.102")
    terminal.start([*HANGAR, "prune"])
    terminal.sees("Prune 1 missing session? [y/N]")
    terminal.press("y", "Enter")
    terminal.sees("Pruned 1 missing session.")


def test_corrections_and_arrows_in_a_burst_keep_their_order(world, terminal):
    checkout = world.cli("Checkout")
    world.cli("Other", at="2026-03-05T10:00:00Z")
    world.file("Acme Labs")
    world.file("Acme Shop")
    terminal.start(HANGAR)
    terminal.sees("2 sessions")
    terminal.press("/chez", "BSpace", "ckout99", "BSpace", "BSpace", "Enter")
    terminal.sees("/ checkout ")
    terminal.press("a", "Acmx", "BSpace", "e", "Down", "Enter")
    terminal.sees("Added 1 session")
    assert world.show(checkout)["workspaces"] == ["Acme Shop"]
