file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(pydfs_tests ${test_sources})
target_link_libraries(pydfs_tests PRIVATE pydfs)
target_compile_definitions(pydfs_tests PRIVATE PYDFS_ROOT="${PROJECT_SOURCE_DIR}")

add_test(NAME best_instructions COMMAND pydfs_tests)
add_test(NAME portable COMMAND pydfs_tests)
set_tests_properties(portable PROPERTIES ENVIRONMENT PYDFS_PORTABLE=1)
