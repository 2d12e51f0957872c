<ComputeSanitizerOutput>
<record><kind>Leak</kind><what><text>Leaked 4000 bytes</text><address>0x7fb8b0801000</address><size>4000</size><type>generic</type></what><hostStack><saveLocation>allocation time</saveLocation>
<frame><func>cuMemAlloc_v2</func><pc>0x32b99f</pc><module>/usr/local/nvidia/lib64/libcuda.so.1</module></frame>
<frame><func>libcudart_static_5382377d5c772c9d197c0cda9fd9742ee6ad893c</func><pc>0x3f70d</pc><module>/w/./field</module></frame>
<frame><func>libcudart_static_f74e2f2bcf2cf49bd1a61332e1d15bd1e748f9cf</func><pc>0x10d62</pc><module>/w/./field</module></frame>
<frame><func>cudaMalloc</func><pc>0x4e986</pc><module>/w/./field</module></frame>
<frame><func>main</func><pc>0x8db6</pc><module>/w/./field</module></frame>
<frame><pc>0x2a1c9</pc><module>/lib/x86_64-linux-gnu/libc.so.6</module></frame>
<frame><func>__libc_start_main</func><pc>0x2a28a</pc><module>/lib/x86_64-linux-gnu/libc.so.6</module></frame>
<frame><func>_start</func><pc>0x97d4</pc><module>/w/./field</module></frame></hostStack></record>
</ComputeSanitizerOutput>
