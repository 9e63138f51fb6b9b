import pytest

from desktop_app.system.faults import report_fault


def look_up(words):
    try:
        return {}[words]
    except KeyError as error:
        raise ValueError(words) from error


def test_the_log_follows_groups_and_causes_and_holds_no_message(tmp_path):
    question = "Who audits Zyxwell?"
    with pytest.raises(ValueError, match="Zyxwell") as raised:
        look_up(question)
    report_fault(ExceptionGroup(question, [raised.value]), tmp_path)
    log = (tmp_path / "faults.log").read_text()
    assert all(word in log for word in ("ExceptionGroup", "ValueError", "KeyError", "in look_up"))
    assert "Zyxwell" not in log
