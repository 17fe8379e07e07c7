# With a check on every pointer, an unrolled kernel takes many minutes to compile. So the kernels
# keep AddressSanitizer, as calls, and lose only the checks that it and the processor mostly repeat.
get_target_property(kernels symplan SOURCES)
list(FILTER kernels INCLUDE REGEX "numeric/.*kernel")
set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS
  -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr
  -fno-sanitize-address-use-after-scope
  $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
