<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise/recorder">
    <file alias="liblanewise-recorder.so">recorder.bin</file>
    <file alias="liblanewise-capture.so">capture.bin</file>
  </gresource>
</gresources>
