<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise/demo">
    <file>host.c</file>
    <file>lab.cu</file>
    <file compressed="true">demo-1.nvcudmp</file>
    <file compressed="true">demo-2.nvcudmp</file>
    <file compressed="true">demo-3.nvcudmp</file>
    <file compressed="true">demo-4.nvcudmp</file>
  </gresource>
</gresources>
