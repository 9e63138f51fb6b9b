from importlib import metadata


def test_indirect_dependencies_are_credited_and_test_tools_are_not():
    from notices import dependencies

    names = {distribution.name.lower() for distribution in dependencies("quotetrail")}
    assert {"httpx", "h11", "shiboken6"} <= names
    assert not {"pytest", "anthropic"} & names


def test_a_notice_holds_the_licence_text():
    from notices import notice

    assert "Redistribution and use" in notice(metadata.distribution("httpx"))


def test_what_playwright_carries_is_credited():
    from notices import notice

    playwright = metadata.distribution("playwright")
    licences = [file for file in playwright.files if file.name.endswith("LICENSE")]
    text = notice(playwright)
    assert "Node.js" in text
    assert [file for file in licences if file.locate().read_text(encoding="utf-8").strip() not in text] == []


def test_the_icons_and_qt_are_credited():
    from notices import notices

    text = notices([])
    assert "Lucide Icons and Contributors" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
