import threading

from colorize_app.model.worker import Worker


def test_only_the_newest_job_runs_and_the_running_one_is_told_to_stop():
    worker, seen = Worker("test"), []
    started, go_on, ended = (threading.Event() for _ in range(3))

    def first(monitor):
        started.set()
        go_on.wait()
        seen.append(monitor.is_cancelled())

    worker.submit(first)
    started.wait()
    worker.submit(lambda monitor: seen.append("second"))
    worker.submit(lambda monitor: (seen.append("third"), ended.set()))
    go_on.set()
    ended.wait()
    worker.close()
    assert seen == [True, "third"]
