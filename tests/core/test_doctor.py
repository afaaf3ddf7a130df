from support.world import put


def test_it_reports_roots_files_databases_and_the_clipboard(world):
    world.add_sample("copilot-1.0.102")
    torn = world.log(world.cli(more=b"torn\n"))
    world.file("W")
    report = world.json("doctor")
    assert report["roots"][0] == {
        "source": "copilot",
        "path": str(world.copilot),
        "status": "complete",
        "sessionCount": 9,
        "states": {"ok": 8, "missing": 1},
    }
    assert {root["status"] for root in report["roots"][1:]} == {"absent"}
    assert report["files"] == [{"path": str(torn), "cause": "skipped 1 damaged record"}]
    assert all(database["healthy"] for database in report["databases"])
    text = world.run("doctor").stdout
    for part in ("9 sessions (1 missing)", f"{torn}: skipped 1", "1 workspace, 0 kept", "OSC 52"):
        assert part in text


def test_it_works_when_everything_else_does_not(world):
    put(world.copilot / "session-store.db", b"rubbish" * 999)
    put(world.own.workspaces_file, b"rubbish" * 999)
    world.configure("homes = ['nowhere']\nthme = 1")
    report = world.json("doctor")
    assert report["roots"][0]["status"] == "troubled"
    assert report["roots"][-1]["path"] == str(world.home / "nowhere")
    assert len(report["files"]) == 2
    assert report["databases"][0]["healthy"] is False
