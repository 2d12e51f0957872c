<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
<record>
<who><threadIdx><x>3</x><y>0</y><z>0</z></threadIdx><blockIdx><x>1</x><y>0</y><z>0</z></blockIdx></who>
<what><text>Invalid &quot;read&quot;</text><address>0x7feb6e800001</address></what>
<where><func>f</func><path>/usr/include/a.h</path><line>73</line></where>
<deviceStack><frame><func>g</func><path>/src/a.cu</path><line>7</line></frame></deviceStack>
</record>
<record>
<what><text>Program hit an error</text></what>
<hostStack><frame><pc>0x1</pc></frame><frame><path>/src/a.cu</path><line>9</line></frame></hostStack>
</record>
</ComputeSanitizerOutput>
