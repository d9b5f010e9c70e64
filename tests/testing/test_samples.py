"""A sample that fails is skipped in a user's suite, so it must be noticed here."""

from contextlib import nullcontext

from agentickit_pai.testing.cassettes.wording import samples, templates


def test_every_sample_runs_and_finds_the_wording_that_it_is_for(monkeypatch, caplog):
    monkeypatch.setattr(samples, "suppress", lambda _: nullcontext())
    wording = samples.current()

    assert {sample.key for sample in samples.SAMPLES} | templates.released().keys() <= wording.keys()
    assert wording == samples.current()
    assert caplog.records == []
