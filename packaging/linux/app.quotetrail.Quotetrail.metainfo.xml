<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.quotetrail.Quotetrail</id>
  <name>Quotetrail</name>
  <summary>Research the web and hold each claim against its page</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Quotetrail is a research assistant for analysts. Claude searches the web and answers with citations.
      Quotetrail keeps a copy of every cited page, holds each claim against it, and helps you turn what stands
      into a memo. It also audits the citations of anyone's report.
    </p>
    <p>Asking needs an Anthropic API key. Audits and the demo run without one.</p>
  </description>
  <launchable type="desktop-id">quotetrail.desktop</launchable>
  <provides>
    <binary>quotetrail</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-04" type="development"/>
  </releases>
</component>
