<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.quotetrail.Quotetrail</id>
  <name>Quotetrail</name>
  <summary>Research the web and find each quote on its page</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Quotetrail is a research assistant for analysts. Claude searches the web and answers with citations.
      Quotetrail shows every search as it happens, keeps a copy of every cited page, finds each quote in it,
      and keeps it all for review offline.
    </p>
    <p>It needs an Anthropic API key. The demo runs without one.</p>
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
