cmake_minimum_required(VERSION 3.18)

file(STRINGS pydfs/__init__.py version_line REGEX "^__version__ = ")
string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" version_number "${version_line}")
project(pydfs VERSION ${version_number} LANGUAGES CXX)

option(PYDFS_PYTHON "Build the Python extension, as pip always does" OFF)
option(PYDFS_TESTS "Build the C++ tests" OFF)
option(PYDFS_BENCH "Build the Google Benchmark binaries" OFF)
option(PYDFS_WERROR "Treat warnings as errors" OFF)
option(PYDFS_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
set(PYDFS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

if(MSVC)
  message(FATAL_ERROR "pydfs needs the vector types of GCC or Clang; on Windows, use clang++ or MinGW")
endif()

# Vectors pass only between inlined functions, so the ABI notes about them do not apply.
# Characters are signed on x86 but not on Arm, unless one says so.
# Fused multiply-adds would make trained weights depend on the CPU.
add_compile_options(-Wall -Wextra -Wno-psabi -fsigned-char -fno-math-errno -ffp-contract=off)
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # There, GCC keeps AVX vectors on a stack that it does not align.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns about its own AVX-512 header.
  set_source_files_properties(cpp/cascade/arc_ranking.cpp cpp/sparse/candidates.cpp
    PROPERTIES COMPILE_OPTIONS "-Wno-maybe-uninitialized;-Wno-uninitialized")
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Hot loops join conditions with & and |, to spare a branch. Older versions lack this warning.
  add_compile_options(-Wno-bitwise-instead-of-logical -Wno-unknown-warning-option)
endif()
if(PYDFS_WERROR)
  add_compile_options(-Werror)
endif()

if(PYDFS_SANITIZE)
  add_compile_options(-fsanitize=${PYDFS_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${PYDFS_SANITIZE})
  add_compile_definitions(PYDFS_SANITIZED)
endif()
if(PYDFS_SANITIZE STREQUAL thread)
  # So that one build tests the code that CPUs other than x86 run.
  add_compile_definitions(PYDFS_NO_INTRINSICS)
endif()
if(PYDFS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)

# Most of a file's compile time goes to headers and templates that its neighbours use too. So files
# are compiled together in a few units, unless CMAKE_UNITY_BUILD is set to OFF.
if(DEFINED CMAKE_UNITY_BUILD)
  set(use_unity ${CMAKE_UNITY_BUILD})
else()
  set(use_unity ON)
endif()
set(CMAKE_UNITY_BUILD OFF)  # for the tests and benchmarks

# Puts the target's sources in these folders into one translation unit.
function(compile_together target unit)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${use_unity} UNITY_BUILD_MODE GROUP)
  foreach(folder ${ARGN})
    file(GLOB_RECURSE sources ${folder}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS cpp/*/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/cpp/methods/[^/]*$")
add_library(pydfs STATIC ${core_sources})
add_library(pydfs::pydfs ALIAS pydfs)
target_include_directories(pydfs PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp>"
  INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>")
target_compile_features(pydfs PUBLIC cxx_std_17)
target_link_libraries(pydfs PUBLIC Threads::Threads)
# The kernels reuse their names for each instruction set, so each file stays a unit of its own.
compile_together(pydfs platform cpp/platform)  # apart, because of the system headers' macros
compile_together(pydfs formats cpp/base cpp/text cpp/formats cpp/search)
compile_together(pydfs tokenizer cpp/features cpp/morphology cpp/tokenize)
compile_together(pydfs parser cpp/decode cpp/cascade cpp/ud cpp/sparse cpp/lexical cpp/dense)
compile_together(pydfs pipeline cpp/language cpp/pipeline)
if(use_unity AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC limits how much inlining may grow a large unit, which would leave calls in hot loops.
  target_compile_options(pydfs PRIVATE --param=inline-unit-growth=100)
endif()

file(GLOB train_sources CONFIGURE_DEPENDS cpp/train/*/*.cpp cpp/methods/*.cpp)
add_library(pydfs_train STATIC ${train_sources})
target_link_libraries(pydfs_train PUBLIC pydfs)
compile_together(pydfs_train train cpp/train cpp/methods)

if(PYDFS_PYTHON OR SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${binding_sources})
  target_link_libraries(_core PRIVATE pydfs_train)
  compile_together(_core bindings bindings)
  # These only convert arguments, and compile much faster this way.
  target_compile_options(_core PRIVATE -O1)
  install(TARGETS _core DESTINATION pydfs)
  install(DIRECTORY languages DESTINATION pydfs/models)
endif()

if(NOT SKBUILD)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pydfs)
  install(TARGETS pydfs EXPORT pydfs INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY cpp/include/pydfs TYPE INCLUDE)
  install(DIRECTORY pydfs/models DESTINATION ${CMAKE_INSTALL_DATADIR}/pydfs
    PATTERN teacher EXCLUDE)  # Only Python can run it.
  install(EXPORT pydfs NAMESPACE pydfs:: FILE pydfs-targets.cmake DESTINATION ${package_folder})
  configure_package_config_file(cpp/include/pydfs-config.cmake.in pydfs-config.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_DATADIR)
  write_basic_package_version_file(pydfs-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/pydfs-config.cmake
    ${PROJECT_BINARY_DIR}/pydfs-config-version.cmake DESTINATION ${package_folder})
endif()

if(PYDFS_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()

if(PYDFS_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(PYDFS_BENCH)
  add_subdirectory(bench)
endif()
