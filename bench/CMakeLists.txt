find_package(benchmark REQUIRED)

foreach(name scoring decoders loop)
  add_executable(bench_${name} ${name}.cpp workload.cpp)
  target_link_libraries(bench_${name} PRIVATE pydfs benchmark::benchmark)
  target_compile_definitions(bench_${name} PRIVATE
    PYDFS_MODEL="${PROJECT_SOURCE_DIR}/pydfs/models/english.pydfs")
endforeach()
