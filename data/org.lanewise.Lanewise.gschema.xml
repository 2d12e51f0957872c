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
      <summary>Light or dark style</summary>
    </key>
    <key name="debugger" type="s">
      <default>''</default>
      <summary>The debugger to run; empty to search for one</summary>
    </key>
    <key name="read-gdbinit" type="b">
      <default>false</default>
      <summary>Let the debugger read its init files</summary>
    </key>
    <key name="last-remote" type="(sss)">
      <default>('', '', '')</default>
      <summary>The last remote connection: address, local program and start command</summary>
    </key>
    <key name="hexadecimal" type="b">
      <default>false</default>
      <summary>Show integers in hexadecimal</summary>
    </key>
    <key name="pointers-as-arrays" type="b">
      <default>false</default>
      <summary>Expand pointers as arrays</summary>
    </key>
    <key name="max-array-elements" type="u">
      <range min="1" max="10000"/>
      <default>100</default>
      <summary>How many elements of an array are shown at once</summary>
    </key>
    <key name="automatic-columns" type="b">
      <default>true</default>
      <summary>Fill Warp Watch 1 with the variables of the current and the previous line</summary>
    </key>
    <key name="inline-values" type="b">
      <default>true</default>
      <summary>Show values in the source, on the lines just executed</summary>
    </key>
    <key name="info-bookmarks" type="a(sss)">
      <default>[]</default>
      <summary>Bookmarks in CUDA Info: name, page and filter</summary>
    </key>
    <key name="release-barriers" type="b">
      <default>false</default>
      <summary>Release the block at a barrier without stopping first</summary>
    </key>
    <key name="break-on-launch" type="b">
      <default>false</default>
      <summary>Stop at the start of every kernel</summary>
    </key>
    <key name="break-on-api-error" type="b">
      <default>false</default>
      <summary>Stop when a CUDA API call fails</summary>
    </key>
    <key name="stop-at-entry" type="b">
      <default>false</default>
      <summary>Stop at the start of main()</summary>
    </key>
    <key name="just-my-code" type="b">
      <default>true</default>
      <summary>Just My Code</summary>
      <description>Step Into passes over the standard library and the toolkit, and the Call Stack folds their frames</description>
    </key>
    <key name="follow-child" type="b">
      <default>false</default>
      <summary>When the program forks, debug the child instead of the parent</summary>
    </key>
  </schema>
</schemalist>
