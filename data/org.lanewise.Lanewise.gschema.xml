<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="lanewise">
  <enum id="org.lanewise.Lanewise.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="2"/>
  </enum>
  <schema id="org.lanewise.Lanewise" path="/org/lanewise/Lanewise/">
    <key name="style" enum="org.lanewise.Lanewise.Style">
      <default>'system'</default>
      <summary>Style</summary>
      <description>Light or dark style</description>
    </key>
    <key name="debugger" type="s">
      <default>''</default>
      <summary>Debugger</summary>
      <description>The debugger to run; empty to search for one</description>
    </key>
    <key name="read-gdbinit" type="b">
      <default>false</default>
      <summary>Read the Debugger’s Init Files</summary>
      <description>Let the debugger read its init files</description>
    </key>
    <key name="last-remote" type="(sss)">
      <default>('', '', '')</default>
      <summary>The last remote connection: address, local program and start command</summary>
    </key>
    <key name="last-via" type="(ss)">
      <default>('', '')</default>
      <summary>The last command to debug behind, and what was opened there</summary>
    </key>
    <key name="hexadecimal" type="b">
      <default>false</default>
      <summary>Hexadecimal Display</summary>
      <description>Show integers in hexadecimal</description>
    </key>
    <key name="pointers-as-arrays" type="b">
      <default>false</default>
      <summary>Expand Pointers as Array</summary>
      <description>Expand pointers as arrays</description>
    </key>
    <key name="max-array-elements" type="u">
      <range min="1" max="10000"/>
      <default>100</default>
      <summary>Max Array Elements</summary>
      <description>How many elements of an array are shown at once</description>
    </key>
    <key name="automatic-columns" type="b">
      <default>true</default>
      <summary>Automatic Columns in Warp Watch</summary>
      <description>Fill Warp Watch 1 with the variables of the current and the previous line</description>
    </key>
    <key name="inline-values" type="b">
      <default>true</default>
      <summary>Values in Source</summary>
      <description>Show values in the source, on the lines just executed</description>
    </key>
    <key name="info-bookmarks" type="a(sss)">
      <default>[]</default>
      <summary>Bookmarks in CUDA Info: name, page and filter</summary>
    </key>
    <key name="release-barriers" type="b">
      <default>false</default>
      <summary>Release Barriers Without Stopping</summary>
      <description>Release the block at a barrier without stopping first</description>
    </key>
    <key name="break-on-launch" type="b">
      <default>false</default>
      <summary>Break on Kernel Launch</summary>
      <description>Stop at the start of every kernel</description>
    </key>
    <key name="break-on-api-error" type="b">
      <default>false</default>
      <summary>Break on CUDA API Error</summary>
      <description>Stop when a CUDA API call fails</description>
    </key>
    <key name="recorder" type="b">
      <default>true</default>
      <summary>Record CUDA Calls</summary>
      <description>Keep the allocations and launches of a program, with their call stacks</description>
    </key>
    <key name="stop-at-entry" type="b">
      <default>false</default>
      <summary>Stop at Entry</summary>
      <description>Stop at the start of main()</description>
    </key>
    <key name="just-my-code" type="b">
      <default>true</default>
      <summary>Just My Code</summary>
      <description>Step Into passes over the standard library and the toolkit, and the Call Stack folds their frames</description>
    </key>
    <key name="break-on-throw" type="b">
      <default>false</default>
      <summary>Break on Throw</summary>
      <description>Stop where host code throws a C++ exception</description>
    </key>
    <key name="follow-child" type="b">
      <default>false</default>
      <summary>Follow Child Process</summary>
      <description>When the program forks, debug the child instead of the parent</description>
    </key>
    <key name="zoom" type="u">
      <range min="50" max="400"/>
      <default>100</default>
      <summary>Zoom</summary>
      <description>The size of the source’s text, in percent</description>
    </key>
    <key name="tab-width" type="u">
      <range min="1" max="16"/>
      <default>4</default>
      <summary>Tab Width</summary>
      <description>In characters</description>
    </key>
    <key name="use-clangd" type="b">
      <default>true</default>
      <summary>Use clangd</summary>
      <description>For Go to Definition and Go to Symbol, if it is installed</description>
    </key>
  </schema>
</schemalist>
