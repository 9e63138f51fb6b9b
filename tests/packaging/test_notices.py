from importlib import metadata


def test_indirect_dependencies_are_credited_and_test_tools_are_not():
    from notices import dependencies

    names = {distribution.name.lower() for distribution in dependencies("quotetrail")}
    assert {"httpx", "h11", "shiboken6"} <= names
    assert not {"pytest", "anthropic"} & names


def test_a_notice_holds_the_licence_text():
    from notices import notice

    assert "Redistribution and use" in notice(metadata.distribution("httpx"))
