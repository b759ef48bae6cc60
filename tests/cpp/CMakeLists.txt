file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(pydfs_tests ${test_sources})
target_sources(pydfs_tests PRIVATE ${PROJECT_SOURCE_DIR}/cpp/methods/agenda.cpp)
target_include_directories(pydfs_tests PRIVATE .)
target_link_libraries(pydfs_tests PRIVATE pydfs)
target_compile_definitions(pydfs_tests PRIVATE PYDFS_ROOT="${PROJECT_SOURCE_DIR}")

add_executable(pydfs_parse EXCLUDE_FROM_ALL ../portability/parse.cpp)
target_link_libraries(pydfs_parse PRIVATE pydfs)

add_test(NAME best_instructions COMMAND pydfs_tests)
foreach(lesser avx512 avxvnni avx2 portable)
  add_test(NAME ${lesser} COMMAND pydfs_tests)
  set_tests_properties(${lesser} PROPERTIES ENVIRONMENT PYDFS_INSTRUCTIONS=${lesser})
endforeach()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME installed_copy COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${PROJECT_SOURCE_DIR}/tests/installed ${CMAKE_CURRENT_BINARY_DIR}/user
  --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_PREFIX_PATH=${prefix}
  --test-command user)
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(installed_copy PROPERTIES FIXTURES_REQUIRED installed PASS_REGULAR_EXPRESSION
  "Zoë:2:0 sell:0:4 the:4:9 boat:2:13 .:2:18 we:2:20 win:0:23 .:2:26 1 missing.pydfs: ")
