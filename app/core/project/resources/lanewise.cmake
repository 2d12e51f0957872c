# Written by Lanewise, and included by project() in this build folder alone.
# It makes kernels debuggable: fully in the Debug configuration, and by lines in RelWithDebInfo.
include_guard(GLOBAL)

# The cache has what was asked for, also if the project then sets another build type.
set(_lanewise_debug "$<OR:$<CONFIG:Debug>,$<STREQUAL:$CACHE{CMAKE_BUILD_TYPE},Debug>>")
set(_lanewise_nvcc "$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>")
add_compile_options(
  "$<$<AND:${_lanewise_debug},$<NOT:$<CONFIG:Debug>>>:-g>"
  "$<$<AND:${_lanewise_debug},${_lanewise_nvcc}>:-G>"
  "$<$<AND:$<CONFIG:RelWithDebInfo>,$<NOT:${_lanewise_debug}>,${_lanewise_nvcc}>:-lineinfo>")

# For cuda_add_executable() of the old FindCUDA module.
if("$CACHE{CMAKE_BUILD_TYPE}" STREQUAL "Debug")
  foreach(_lanewise_type DEBUG RELEASE RELWITHDEBINFO)
    # The module would drop a variable that has no entry in the cache yet.
    set(CUDA_NVCC_FLAGS_${_lanewise_type} "" CACHE STRING "")
    list(APPEND CUDA_NVCC_FLAGS_${_lanewise_type} -g -G)
  endforeach()
endif()
