import base64
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from werkzeug import Response

from tests.cms.newsroom import DAY, FAR, article, ids, news, whole
from tests.cms.receivers import SECRET
from tests.cms.schemas import validator
from topics.deliveries import calls, deliver, enrol, resume, send_due

FOLDER = {"kind": "folder", "to": "outbox", "when": "ingest"}


def dropped(day=DAY):
    return json.loads(Path(f"outbox/{day}.json").read_bytes())


def removed(export):
    return {one["id"]: one["reason"] for one in export["removed"]}


def run_python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)


def test_an_ingest_delivers_the_export_once(newsroom, hook):
    newsroom.configure(FOLDER, hook.place)
    newsroom.ingest(news())
    assert dropped() == hook.last == newsroom.export() | {"removed": []}
    assert json.loads(hook.received[0][1])["type"] == "topics.updated"
    Path(f"outbox/{DAY}.json").unlink()  # as a CMS does that has taken it in
    newsroom.ingest()
    assert (hook.calls, list(Path("outbox").iterdir())) == (1, [])


def test_a_new_place_gets_the_latest_day_and_not_the_archive(newsroom):
    newsroom.ingest([*news(), article("ferry", 3, "2025-06-01")])
    newsroom.configure(FOLDER)
    newsroom.ingest()
    assert [path.name for path in Path("outbox").iterdir()] == [f"{DAY}.json"]


def test_a_place_that_is_down_loses_nothing(newsroom, hook):
    newsroom.configure(hook.place, FOLDER)
    hook.refusal = Response(status=503)
    stderr = newsroom.ingest([*news(), article("ferry", 3, "2025-06-01")], status=3).stderr
    assert re.search(f"delivery of {DAY} to 127.0.0.1:\\d+ failed.*503", stderr)
    assert "s3cret" not in stderr
    assert (hook.calls, len(ids(dropped()))) == (1, 16)
    hook.refusal = None
    newsroom.ingest()
    assert sorted(json.loads(body)["data"]["day"] for _, body in hook.received) == ["2025-06-01", DAY]


def test_a_retry_is_the_same_message_until_the_day_changes(newsroom, hook):
    newsroom.configure(hook.place)
    hook.loses_answers = True
    newsroom.ingest(news(), status=3)
    newsroom.ingest(status=3)
    assert hook.received[0] == hook.received[1]
    newsroom.edit("hide", "lone")
    hook.loses_answers = False
    newsroom.ingest()
    assert hook.received[2][0] != hook.received[1][0]
    assert removed(hook.last) == {"lone": "hidden"}


def test_a_retry_carries_only_the_newest_state(newsroom, hook):
    newsroom.configure(hook.place)
    hook.refusal = Response(status=500)
    newsroom.ingest(news(), status=3)
    newsroom.withdraw("ferry", 1, status=3)
    newsroom.ingest([article("comet", 1, version=2, embargo_until=FAR), article("budget", 3)], status=3)
    newsroom.edit("hide", *whole("strike"))
    hook.refusal = None
    newsroom.ingest()
    newsroom.ingest()
    assert len(hook.received) == 1
    assert set(ids(hook.last)) == {one["id"] for one in news()} - {"ferry-1", "comet-1", *whole("strike")} | {
        "budget-3"
    }
    assert b"Oxcombe" not in hook.received[0][1]


def test_a_publish_only_place_gets_editions_and_what_is_taken_back(newsroom, hook):
    newsroom.configure(hook.place | {"when": "publish"})
    newsroom.ingest([*news(), article("comet", 3, embargo_until=FAR)])
    assert hook.calls == 0
    newsroom.publish()
    deliver(newsroom.days, DAY, "publish")
    assert send_due(newsroom.days) == []
    assert (hook.last["cut"]["kind"], hook.last["removed"]) == ("published", [])
    newsroom.edit("rename", *whole("budget"), label="Not yet published")
    newsroom.ingest([article("budget", 3)])
    assert hook.calls == 1
    newsroom.withdraw("ferry", 1)
    assert removed(hook.last) == {"ferry-1": "withdrawn"}
    hide = newsroom.edit("hide", "lone")
    newsroom.ingest([article("budget", 1, version=2, embargo_until=FAR)])
    assert removed(hook.last) == {"ferry-1": "withdrawn", "lone": "hidden", "budget-1": "embargoed"}
    newsroom.edit("undo", undoes=hide.id)
    newsroom.end_embargoes()
    newsroom.ingest()
    assert removed(hook.last) == {"ferry-1": "withdrawn"}
    assert {"comet-3", "lone", "budget-1"} < set(ids(hook.last))
    assert "budget-3" not in ids(hook.last)


def test_a_withdrawal_is_valid_in_every_format(newsroom, hook):
    forms = ("json", "ninjs", "ninjs-1.6", "csv")
    newsroom.configure(*(FOLDER | {"format": form} for form in forms), hook.place | {"format": "csv"})
    newsroom.ingest(news())
    newsroom.withdraw("ferry", 1)
    files = {path.name.removeprefix(f"{DAY}."): path.read_bytes() for path in Path("outbox").iterdir()}
    validator("json").validate(json.loads(files["json"]))
    validator("ninjs").validate(new := json.loads(files["ninjs.json"]))
    validator("ninjs-1.6").validate(old := json.loads(files["ninjs-1.6.json"]))
    assert (new["associations"][-1]["pubStatus"], new["associations"][-1]["altIds"][0]["value"]) == (
        "canceled",
        "ferry-1",
    )
    assert old["associations"][newsroom.uid("ferry-1").replace("-", "_")]["pubstatus"] == "canceled"
    assert re.search(rb"removed,+ferry-1,.*withdrawn\r\n$", files["csv"])
    assert hook.received[-1][1] == files["csv"]


def test_a_day_under_embargo_goes_out_with_the_first_run_after_it_ends(newsroom):
    newsroom.configure(FOLDER)
    newsroom.ingest([article("comet", 0, embargo_until=FAR)])
    assert not Path("outbox").exists()
    newsroom.end_embargoes()
    newsroom.cli("ingest", "missing.jsonl", status=1)
    assert ids(dropped()) == ["comet-0"]
    newsroom.withdraw("comet", 0)
    assert (ids(dropped()), removed(dropped())) == ([], {"comet-0": "withdrawn"})


def test_a_kill_between_building_and_delivering_loses_nothing(newsroom, jsonl):
    newsroom.configure(FOLDER, FOLDER | {"to": "editions", "when": "publish"})
    killed = run_python(
        "import os, topics.deliveries, newstree.cli\n"
        "topics.deliveries.send_due = lambda _: os.kill(os.getpid(), 9)\n"
        "newstree.cli.main()",
        "ingest",
        jsonl(rows := [*news(), article("ferry", 3, "2025-06-01")]),
    )
    assert (killed.returncode, Path("outbox").exists()) == (-9, False)
    newsroom.publish()  # as by a server that died before it stored the delivery
    newsroom.ingest(rows)
    assert (ids(dropped("2025-06-01")), len(ids(dropped()))) == (["ferry-3"], 16)
    assert [path.name for path in Path("editions").iterdir()] == [f"{DAY}.json"]


def test_the_server_and_cron_never_both_send(newsroom, hook, jsonl):
    newsroom.ingest(news())
    newsroom.configure(hook.place)
    enrol(newsroom.days)
    hook.delay = 1
    code = "import newstree.cli; newstree.cli.main()"
    with ThreadPoolExecutor() as pool:
        cron = pool.submit(run_python, code, "ingest", jsonl(news()))
        while not hook.calls and not cron.done():
            time.sleep(0.02)
        assert list(pool.map(send_due, [newsroom.days] * 2)) == [[], []]
    assert (cron.result().returncode, hook.calls) == (0, 1)


def test_the_sample_is_never_delivered(newsroom, hook, wordpress, sample_files):
    newsroom.configure(FOLDER, hook.place, wordpress.place)
    newsroom.cli("ingest", *sample_files)
    newsroom.publish("2025-03-05")
    assert send_due(newsroom.days) == []
    assert (Path("outbox").exists(), hook.calls, wordpress.calls) == (False, 0, 0)
    own = [article("ferry", number, "2025-03-04", url=f"https://news.example/{number}") for number in range(2)]
    newsroom.ingest(own)
    assert (ids(hook.last), hook.last["removed"], hook.calls) == (["ferry-0", "ferry-1"], [], 1)


@pytest.mark.parametrize("refusal", [Response(status=410), Response(status=429, headers={"Retry-After": "120"})])
def test_a_place_that_asks_for_peace_gets_it(newsroom, hook, refusal):
    newsroom.configure(hook.place)
    hook.refusal = refusal
    newsroom.ingest(news(), status=3)
    hook.refusal = None
    assert "waits" in newsroom.ingest(status=3).stderr
    assert hook.calls == 1
    resume(newsroom.days)
    assert (send_due(newsroom.days), len(hook.received)) == ([], 1)


def test_each_failure_names_its_cause(newsroom, hook, monkeypatch):
    newsroom.ingest(news())
    newsroom.configure(hook.place)
    other = "whsec_" + base64.b64encode(bytes(32)).decode()
    for secret, cause in {"": "HOOK_SECRET is not set", "hunter2": "base64", other: "401"}.items():
        monkeypatch.setenv("HOOK_SECRET", secret)
        assert cause in send_due(newsroom.days)[0]
    monkeypatch.setenv("HOOK_SECRET", f"{other} {SECRET}")
    hook.refusal = Response(status=308, headers={"Location": f"{hook.url}/moved"})
    assert "new address" in send_due(newsroom.days)[0]
    with monkeypatch.context() as patch:
        patch.setattr(calls, "DEADLINE_SECONDS", 0.1)
        hook.delay = 0.5
        assert "no answer within" in send_due(newsroom.days)[0]
    hook.refusal, hook.delay = None, 0
    assert send_due(newsroom.days) == []
    newsroom.configure(FOLDER | {"to": "share/outbox"})
    assert "No such file" in send_due(newsroom.days)[0]


def test_pruned_days_take_their_deliveries_with_them(newsroom):
    newsroom.configure(FOLDER)
    newsroom.ingest(news())
    newsroom.cli("prune", "--keep-days", 2)
    assert send_due(newsroom.days) == []
    with newsroom.database.read() as connection:
        for table in ("deliveries", "delivered"):
            assert connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == 0


def test_a_run_with_no_deliveries_loads_none_of_their_code(newsroom, jsonl):
    newsroom.ingest(news())
    code = "import sys, atexit, newstree.cli; atexit.register(lambda: print(*sys.modules)); newstree.cli.main()"
    loaded = run_python(code, "ingest", jsonl(news())).stdout.split()
    assert "ingest.job" in loaded
    assert not {"topics.deliveries", "topics.store.days", "httpx"} & set(loaded)
