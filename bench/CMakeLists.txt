find_package(benchmark REQUIRED)

add_compile_definitions(PYDFS_MODEL="${PROJECT_SOURCE_DIR}/pydfs/models/en.pydfs")
link_libraries(pydfs)

add_executable(bench_budget budget.cpp)
foreach(name decoders loop)
  add_executable(bench_${name} ${name}.cpp workload.cpp)
  target_link_libraries(bench_${name} PRIVATE benchmark::benchmark)
endforeach()
