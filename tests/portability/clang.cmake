set(CMAKE_CXX_COMPILER clang++-14)
# This build also checks that each file compiles alone.
set(CMAKE_UNITY_BUILD OFF CACHE BOOL "")
