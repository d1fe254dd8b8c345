"""However the tasks are run, the scores are the serial run's."""

import os
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

import pytest

import srlfw
from srlfw.studies.splits import Data, DataSplit
from srlfw.studies.tasks import Task, Worker
from toy_studies import Bench, scores

STUDY = """
recipes = ["toy"]
seeds = [0, 1]
trials = 2
tune.stages.roles.classify.learner.power = [3.0]
resamples = 1000
common.stages.roles.train_on = "predicted"
grid.stages.roles.identify.learner.fault = ["", "hang"]
"""
FAULTY = """
recipes = ["toy"]
split = "dev"
grid.stages.roles.identify.learner.fault = {}
"""


def work_done(fits):
    return Counter((fit["stage"], fit["seed"], fit["sentences"], fit["power"]) for fit in fits)


@pytest.fixture(scope="module")
def serial(tmp_path_factory, sample):
    bench = Bench(tmp_path_factory.mktemp("serial"), sample)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOY_LOG", str(bench.log))
        return scores(bench.run(STUDY)), work_done(bench.fits())


def check_two_workers(run, fits, serial):
    assert (scores(run), work_done(fits)) == serial
    workers = {fit["pid"] for fit in fits}
    assert len(workers) == 2 and os.getpid() not in workers
    assert {fit["threads"] for fit in fits} == {1}


def check_faults(run):
    assert [row["System"] for row in run.tables["ranking"].records()] == ["toy fault=none"]
    causes = dict(run.tables["failures"].rows)
    assert causes.pop("toy fault=raise on sample dev, seed 0") == "ArithmeticError: as asked"
    assert "died" in causes.pop("toy fault=die on sample dev, seed 0")
    assert not causes


def test_a_killed_study_resumes(bench, serial):
    sign = bench.folder / "hanging"
    command = [sys.executable, "-m", "srlfw", "study", bench.write(STUDY), "--out", "out"]
    with subprocess.Popen(
        command, env=os.environ | {"TOY_HANG": str(sign)}, stderr=subprocess.DEVNULL
    ) as study:
        while not sign.exists() and study.poll() is None:
            time.sleep(0.05)
        study.kill()
    assert sign.exists() and not (bench.folder / "out/report.html").exists()
    run = bench.run(STUDY)
    assert run.tasks_reused == 2
    assert (scores(run), work_done(bench.fits())) == serial


def test_two_jobs(bench, serial, monkeypatch):
    """A module that was edited in this process, and that no task imports, stops none."""
    (bench.folder / "edited.py").touch()
    monkeypatch.syspath_prepend(bench.folder)
    __import__("edited")
    check_two_workers(bench.run(STUDY, jobs=2), bench.fits(), serial)
    check_faults(bench.run(FAULTY.format(["die", "raise", "none"]), jobs=2))


@contextmanager
def cluster_elsewhere(folder):
    """Two workers on loopback, to whom the study's relative paths mean nothing."""
    distributed = pytest.importorskip("distributed")
    import dask

    folder.mkdir()
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0, "temporary-directory": str(folder)}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **loopback) as cluster,
    ):
        with distributed.Client(cluster) as client:
            client.run(os.chdir, folder)
        yield cluster.scheduler_address


def test_a_dask_cluster_with_no_shared_disk(bench, serial):
    class HidesThePlugin(srlfw.Reporter):
        def start(self, description, total):
            bench.plugin.unlink(missing_ok=True)

    source = bench.plugin.read_bytes()
    with cluster_elsewhere(bench.folder / "elsewhere") as address:
        run = bench.run(STUDY, scheduler=address, out="out", reporter=HidesThePlugin())
        check_two_workers(run, bench.fits(), serial)
        assert not (bench.folder / "elsewhere/out").exists()
        assert len(list(run.folder.glob("systems/*/seed-*/model.srlfw"))) == 4

        bench.plugin.write_bytes(source)
        assert bench.run(STUDY).tasks_run == 0
        check_faults(bench.run(FAULTY.format(["die", "raise", "none"]), scheduler=address))


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "tpc://127.0.0.1:{}"])
def test_no_scheduler_at_the_address(bench, cli, monkeypatch, form):
    pytest.importorskip("distributed")
    monkeypatch.setattr("srlfw.studies.cluster.CONNECTION_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        finished = cli("study", bench.write(STUDY), "--scheduler", form.format(unanswered.getsockname()[1]))
    assert finished.status == 2 and "no Dask scheduler answers" in finished.err


def test_a_failed_task_is_reported_and_tried_again(bench, cli):
    study = bench.write(FAULTY.format(["raise", "none"]))
    for summary in "Ran 2 tasks and reused 0", "Ran 1 tasks and reused 1":
        finished = cli("study", study)
        assert finished.status == 1
        assert summary in finished.err and "Traceback" not in finished.err
        assert "ArithmeticError: as asked" in finished.out and "Ranking" in finished.out
    assert "in _misbehave" in (bench.folder / "runs/study-study/study.json").read_text("utf-8")


def test_a_worker_with_other_code_refuses_the_task(bench, registry):
    worker, recipe = (
        Worker({"sample": bench.corpus}, registry, {"numpy": ["1.0"]}),
        srlfw.load_recipe("chunk_svm"),
    )
    task = worker.keyed(
        Task("title", recipe.table(), [], Data("sample", DataSplit(), {}), False), recipe, registry
    )
    assert "has another numpy than" in worker.run(task, bench.folder).message
