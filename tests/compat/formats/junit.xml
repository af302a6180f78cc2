<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="hag" tests="3" failures="1" errors="0" skipped="1" time="1.034">
  <testsuite name="tests.hag" timestamp="2026-12-29T11:38:53" tests="3" failures="1" errors="0" skipped="1" time="0.926">
    <testcase classname="tests.hag" name="passes" file="tests.hag" line="4" time="0.672">
      <system-out>saved
</system-out>
    </testcase>
    <testcase classname="tests.hag" name="fails" file="tests.hag" line="9" time="0.254">
      <failure message="on purpose" type="failure">error: on purpose
  --&gt; tests.hag:12:3
   |
12 |   fail "on purpose"
   |   ^^^^^^^^^^^^^^^^^
   = screenshot: hag-results/tests-fails/failure.png
</failure>
      <system-out>[[ATTACHMENT|hag-results/tests-fails/failure.png]]
</system-out>
    </testcase>
    <testcase classname="tests.hag" name="is skipped" file="tests.hag" line="15" time="0.000">
      <skipped message="for a reason" />
    </testcase>
  </testsuite>
</testsuites>
