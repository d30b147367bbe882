import pytest


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    """Each worker starts interpreters of its own, which takes longer than these searches."""
    monkeypatch.setattr("judge.cli.stress.best_jobs", lambda: 1)
