file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(pydfs_tests ${test_sources})
target_link_libraries(pydfs_tests PRIVATE pydfs)
target_compile_definitions(pydfs_tests PRIVATE PYDFS_ROOT="${PROJECT_SOURCE_DIR}")

add_executable(pydfs_parse EXCLUDE_FROM_ALL ../portability/parse.cpp)
target_link_libraries(pydfs_parse PRIVATE pydfs)

add_test(NAME best_instructions COMMAND pydfs_tests)
foreach(lesser avxvnni avx2 portable)
  add_test(NAME ${lesser} COMMAND pydfs_tests)
  set_tests_properties(${lesser} PROPERTIES ENVIRONMENT PYDFS_INSTRUCTIONS=${lesser})
endforeach()
